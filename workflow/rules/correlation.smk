def tables_of_cells(_):
    return [
        table
        for recipe in STUDY.recipes
        for cell in cells(recipe)
        for table in (cell.training, cell.hypotheses, cell.bigram)
    ]


rule correlate:
    """Gather the tables, and correlate GADD with phone accuracy. The science ends here."""
    input:
        cells=tables_of_cells,
        divergences=[path for recipe in STUDY.recipes for path in divergence_tables(recipe).values()],
    output:
        summary=SUMMARY,
        iterations=RESULTS.tables / "iterations.tsv",
        correlations=RESULTS.tables / "correlations.tsv",
        measures=RESULTS.tables / "measures.tsv",
        add=RESULTS.tables / "add.tsv",
        speakers=RESULTS.tables / "speakers.tsv",
    log:
        LOGS / "correlate.log",
    params:
        job=job("correlate", output=RESULTS.root, study=STUDY.model_dump(exclude={"report"})),
    shell:
        RUN_STAGE
