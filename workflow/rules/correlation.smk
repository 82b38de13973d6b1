step = Step(
    "correlate",
    dict(output=RESULTS.root, study=STUDY.model_dump(exclude={"output", "report"})),
    lambda _: estimates.correlating(
        corpus_size(), len(group_sizes()) * FOLDS, ALL_ITERATIONS, FOLDS
    ),
    # The tables record it.
    also=version("hmmdiv"),
)


rule correlate:
    """Gather the tables, and correlate GADD with phone accuracy. The science ends here."""
    input:
        step.rerun_if_stale,
        corpus=[RESULTS.utterances, RESULTS.groups, RESULTS.skipped, RESULTS.summary],
        cells=tables_of_cells,
        divergences=[
            path
            for recipe in STUDY.recipes
            for path in RESULTS.divergence_tables(recipe.name).values()
        ],
        diagnostics=DIAGNOSTIC_TABLES,
    output:
        record=step.record,
        summary=report(RESULTS.conclusion, "../report/summary.rst", category="Summary"),
        iterations=report(
            RESULTS.tables / "iterations.tsv", "../report/iterations.rst", category="Tables"
        ),
        correlations=report(
            RESULTS.tables / "correlations.tsv", "../report/correlations.rst", category="Tables"
        ),
        measures=RESULTS.tables / "measures.tsv",
        add=RESULTS.tables / "add.tsv",
        speakers=RESULTS.tables / "speakers.tsv",
    log:
        step.log,
    benchmark:
        step.benchmark
    conda:
        ENVIRONMENT
    threads: step.threads
    resources:
        **step.resources,
    params:
        job=step.job,
    message:
        "Correlating GADD with accuracy"
    shell:
        RUN_STAGE
