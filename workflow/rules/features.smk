# The cache may have been emptied since the last run, and a look at it is quick.
step = COMPILE = Step("compile_kernels", {}, estimates.COMPILING, changed=lambda: True)


rule compile_kernels:
    """Compile once, while the corpus is read, and not in every job."""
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
    priority: 3
    message:
        "Compiling the kernels, unless they are cached"
    shell:
        RUN_STAGE


step = Step(
    "extract_features",
    lambda wildcards: dict(
        output=RESULTS.root,
        settings=STORES[wildcards.store].model_dump(include={"convention", "sample_rate"}),
    ),
    lambda _: estimates.extracting(corpus_size()),
    key="extract_features/{store}",
    share=cores_up_to(estimates.MAX_THREADS),
)


rule extract_features:
    """MFCCs with deltas and accelerations, for every utterance."""
    input:
        step.rerun_if_stale,
        utterances=RESULTS.utterances,
        # An edit to a recording can leave the manifest as it was.
        recordings=RESULTS.sources,
        kernels=step.kernels,
    output:
        record=step.record,
        store=RESULTS.root / "features" / "{store}.mfcc",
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
        "Computing features ({wildcards.store})"
    shell:
        RUN_STAGE
