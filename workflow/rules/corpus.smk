rule download_corpus:
    """speechocean762 from OpenSLR. It is no output, or Snakemake could delete a user's copy."""
    input:
        planned_inputs(plan.download),
    output:
        record=plan.download.record,
    log: plan.download.log
    benchmark: plan.download.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.download)
    resources: **resources_of(plan.download)
    params: command=command_of(plan.download)
    localrule: True
    message: plan.download.message
    shell: RUN_STAGE


checkpoint prepare_corpus:
    """Read, check, group and split the corpus into one manifest."""
    input:
        planned_inputs(plan.prepare),
        download=plan.download.record if sources.needs_download(study.corpus) else [],
    output:
        utterances=layout.utterances,
        skipped=layout.skipped,
        groups=layout.groups,
        scoring_map=layout.scoring_map,
        recipe_maps=layout.recipe_maps,
        attributes=layout.attributes,
        summary=layout.summary,
        sources=layout.sources,
        record=plan.prepare.record,
    log: plan.prepare.log
    benchmark: plan.prepare.benchmark
    conda: ENVIRONMENT
    threads: threads_of(plan.prepare)
    resources: **resources_of(plan.prepare)
    params: command=command_of(plan.prepare)
    priority: 3
    message: plan.prepare.message
    shell: RUN_STAGE
