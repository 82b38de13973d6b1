step = Step(
    "draw",
    dict(output=RESULTS.root, settings=STUDY.report),
    lambda _: estimates.drawing(len(group_sizes()), ALL_ITERATIONS, len(STUDY.recipes)),
    share=cores_up_to(4),
)


rule draw:
    """The figures and the report, from the tables alone."""
    input:
        step.rerun_if_stale,
        summary=RESULTS.conclusion,
        # The summary can stay the same while other tables change.
        tables=rules.correlate.output,
    output:
        record=step.record,
        page=report(RESULTS.report, "../report/page.rst", category="Summary"),
        # Snakemake empties an output folder, so figures/ itself, where users put files, is none.
        figures=[
            report(
                directory(RESULTS.figures / folder_name(recipe.name)),
                "../report/figure.rst",
                category="Figures",
                subcategory=folder_name(recipe.name),
                patterns=["{figure}.png"],
            )
            for recipe in STUDY.recipes
        ],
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
        "Drawing the figures and the report"
    shell:
        RUN_STAGE


rule figures:
    """Draw again from the tables as they are. It has no input, so nothing is ever retrained."""
    input:
        always("figures"),
    log:
        RESULTS.logs / "figures.log",
    benchmark:
        RESULTS.benchmarks / "figures.tsv"
    conda:
        ENVIRONMENT
    threads: step.threads
    resources:
        **step.resources,
    params:
        job=step.job,
        records=lambda wildcards, threads: str(RESULTS.jobs),
    localrule: True
    message:
        "Drawing the figures and the report"
    shell:
        f"mkdir -p -- {{params.records:q}} && {RUN_STAGE}"
