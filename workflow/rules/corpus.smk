step = DOWNLOAD = Step(
    "download_corpus",
    dict(path=sources.DOWNLOAD_PATH),
    estimates.DOWNLOADING,
    changed=lambda: sources.needs_download(STUDY.corpus),
)


rule download_corpus:
    """speechocean762 from OpenSLR. It is no output, or Snakemake could delete a user's copy."""
    input:
        step.rerun_if_stale,
    output:
        record=step.record,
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
    localrule: True
    message:
        "Downloading speechocean762"
    shell:
        RUN_STAGE


step = PREPARE = Step(
    "prepare_corpus",
    dict(
        output=RESULTS.root,
        settings=STUDY.selection,
        sample_rate=max(recipe.features.sample_rate for recipe in STUDY.recipes),
    ),
    lambda _: estimates.preparing(STUDY.corpus),
    also=named_files(),
    changed=corpus_changed,
)


checkpoint prepare_corpus:
    """Read, check, group and split the corpus into one manifest."""
    input:
        step.rerun_if_stale,
        download=DOWNLOAD.record if sources.needs_download(STUDY.corpus) else [],
    output:
        record=step.record,
        utterances=RESULTS.utterances,
        skipped=RESULTS.skipped,
        groups=RESULTS.groups,
        scoring_map=RESULTS.scoring_map,
        summary=RESULTS.summary,
        sources=RESULTS.sources,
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
    priority: 3
    message:
        "Reading the corpus"
    shell:
        RUN_STAGE
