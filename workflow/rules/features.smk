rule compile_kernels:
    """Compile once, while the corpus is read, and not in every job."""
    input:
        planned_inputs(plan.compile),
    output:
        record=plan.compile.record,
    log: plan.compile.log
    benchmark: plan.compile.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.compile)
    resources: **resources_of(plan.compile)
    params: command=command_of(plan.compile)
    priority: 3
    message: plan.compile.message
    shell: RUN_STAGE


for features, step in plan.stores.values():

    rule:
        """MFCCs with deltas and accelerations, for every utterance."""
        name: step.name
        input:
            planned_inputs(step),
            utterances=layout.utterances,
        output:
            store=layout.features(features),
            record=step.record,
        log: step.log
        benchmark: step.benchmark
        conda: ENVIRONMENT
        threads: threads_of(step)
        resources: **resources_of(step)
        params: command=command_of(step)
        message: step.message
        shell: RUN_STAGE
