for recipe in STUDY.recipes:
    cell = RESULTS.any_experiment(recipe.name)

    for part in parts_of(recipe):
        step = cell_step(
            "recognize",
            recipe,
            part,
            cell.hypotheses,
            estimates.recognising,
            settings=recipe.recognition,
        )

        rule:
            """Recognise and score one group's test speakers with the models of each iteration."""
            name:
                step.name
            input:
                step.rerun_if_stale,
                utterances=RESULTS.utterances,
                scoring_map=RESULTS.scoring_map,
                features=RESULTS.features(recipe.features),
                models=[cell.models(iteration) for iteration in part],
                tuning=from_tuning(recipe),
                kernels=step.kernels,
            output:
                record=step.record,
                table=step.table,
                bigram=cell.bigram if part[0] == 1 else [],
                warps=cell.warps if part[0] == 1 and recipe.features.warp else [],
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
            priority: lambda wildcards: 1 + share_of_speech(wildcards)
            message:
                f"Recognising {step.subject}"
            shell:
                RUN_STAGE
