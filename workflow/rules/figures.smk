DRAW = job("draw", output=RESULTS.root, settings=STUDY.report)


rule draw:
    """The figures and the report, from the tables alone."""
    input:
        summary=SUMMARY,
    output:
        page=RESULTS.report,
        figures=directory(RESULTS.figures),
    log:
        LOGS / "draw.log",
    params:
        job=DRAW,
    threads: 2
    shell:
        RUN_STAGE


rule figures:
    """Draw again from the tables as they are. It names no input, so nothing is ever retrained."""
    log:
        LOGS / "figures.log",
    params:
        job=DRAW,
    threads: 2
    shell:
        RUN_STAGE
