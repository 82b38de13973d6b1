# Recipes that differ only in which columns they read share a store.
STORES = {RESULTS.features(recipe.features).stem: recipe.features for recipe in STUDY.recipes}


rule extract_features:
    """MFCCs with deltas and accelerations, for every utterance."""
    input:
        utterances=RESULTS.utterances,
    output:
        store=RESULTS.root / "features" / "{store}.mfcc",
    log:
        LOGS / "extract_features" / "{store}.log",
    params:
        job=lambda wildcards: job(
            "extract_features",
            output=RESULTS.root,
            settings=STORES[wildcards.store].model_dump(include={"convention", "sample_rate"}),
        ),
    threads: 8
    shell:
        RUN_STAGE
