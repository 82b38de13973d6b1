for recipe in STUDY.recipes:
    step = Step(
        "measure_divergence",
        dict(
            output=RESULTS.root,
            recipe=recipe.name,
            folds=STUDY.folds,
            iterations=recipe.training.iterations,
            settings=recipe.divergence,
            seed=STUDY.seed,
        ),
        lambda _, recipe=recipe: estimates.measuring(
            corpus_size(), len(group_sizes()) * FOLDS, recipe
        ),
        key=f"measure_divergence/{folder_name(recipe.name)}",
        name=rule_name("measure_divergence", recipe),
    )

    rule:
        """ADD between every two phones, and GADD, for each group and iteration of a recipe."""
        name:
            step.name
        input:
            step.rerun_if_stale,
            utterances=RESULTS.utterances,
            groups=RESULTS.groups,
            models=every_model(recipe),
        output:
            **RESULTS.divergence_tables(recipe.name),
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
        priority: 2
        message:
            f"Measuring ADD and GADD{titled(recipe)}"
        shell:
            RUN_STAGE
