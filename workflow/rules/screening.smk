"""Wrong transcripts are looked for before the models are trained, so that a study stops early."""


rule screen_transcripts:
    """The utterances that do not fit their transcripts, by small models of this job's own."""
    input:
        planned_inputs(plan.screen),
        utterances=layout.utterances,
        features=plan.recipes[0].store,
    output:
        suspect=layout.suspect,
        groups=layout.screening,
        record=plan.screen.record,
    log: plan.screen.log
    benchmark: plan.screen.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.screen)
    resources: **resources_of(plan.screen)
    params: command=command_of(plan.screen)
    priority: 4
    message: plan.screen.message
    shell: RUN_STAGE


rule require_fit:
    """Fails if most of a group's transcripts are wrong."""
    input:
        planned_inputs(plan.require_fit),
        groups=layout.screening,
    output:
        record=plan.require_fit.record,
    log: plan.require_fit.log
    benchmark: plan.require_fit.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.require_fit)
    resources: **resources_of(plan.require_fit)
    params: command=command_of(plan.require_fit)
    localrule: True
    priority: 4
    message: plan.require_fit.message
    shell: RUN_STAGE
