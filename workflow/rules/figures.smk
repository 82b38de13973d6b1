rule draw:
    """The figures and the report, from the tables alone."""
    input:
        planned_inputs(plan.draw),
        tables=rules.correlate.output.tables,
    output:
        page=report(layout.report, "../report/page.rst", category="Summary"),
        figures=[figures_in_report(recipe) for recipe in plan.recipes],
        record=plan.draw.record,
    log: plan.draw.log
    benchmark: plan.draw.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.draw)
    resources: **resources_of(plan.draw)
    params: command=command_of(plan.draw)
    message: plan.draw.message
    shell: f"mkdir -p -- {{output.figures:q}} && {RUN_STAGE}"


rule figures:
    """Draw again from the tables as they are. It has no input, so nothing is ever retrained."""
    input:
        redrawing,
    log: plan.redraw.log
    conda: ENVIRONMENT
    threads: threads_of(plan.draw)
    resources: **resources_of(plan.draw)
    params: command=command_of(plan.redraw)
    localrule: True
    message: plan.draw.message
    shell: RUN_STAGE
