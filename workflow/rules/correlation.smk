rule correlate:
    """Gather the jobs' tables, and correlate GADD with phone accuracy. The science ends here."""
    input:
        planned_inputs(plan.correlate),
        corpus=[layout.utterances, layout.groups, layout.skipped, layout.attributes, layout.summary],
    output:
        tables=[shared_table(name) for name in tables_of(study)],
        summary=report(layout.conclusion, "../report/summary.rst", category="Summary"),
        record=plan.correlate.record,
    log: plan.correlate.log
    benchmark: plan.correlate.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.correlate)
    resources: **resources_of(plan.correlate)
    params: command=command_of(plan.correlate)
    message: plan.correlate.message
    shell: RUN_STAGE
