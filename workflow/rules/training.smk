for recipe in STUDY.recipes:
    cell = RESULTS.any_experiment(recipe.name)

    for part in parts_of(recipe):
        step = cell_step(
            "train",
            recipe,
            part,
            cell.training,
            estimates.training,
            settings=recipe.model_dump(include={"features", "model", "training"}),
        )

        rule:
            """Embedded Baum-Welch for one recipe and group; keeps the model of every iteration."""
            name:
                step.name
            input:
                step.rerun_if_stale,
                utterances=RESULTS.utterances,
                features=RESULTS.features(recipe.features),
                start=cell.models(part[0] - 1) if part[0] > 1 else [],
                pooled=from_pool(recipe, part),
                kernels=step.kernels,
            output:
                record=step.record,
                models=[cell.models(iteration) for iteration in part],
                table=step.table,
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
            priority: lambda wildcards: 2 + share_of_speech(wildcards)
            message:
                f"Training {step.subject}"
            shell:
                RUN_STAGE
