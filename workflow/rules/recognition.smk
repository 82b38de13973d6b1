for recipe in plan.recipes:
    for step, iterations, table in recipe.recognition:

        rule:
            """Recognise and score one group's test speakers with the models of each iteration."""
            name: step.name
            input:
                planned_inputs(step),
                utterances=layout.utterances,
                scoring_map=layout.scoring_map,
                features=recipe.store,
                models=[recipe.any.checkpoint(i) for i in iterations],
            output:
                hypotheses=table,
                models=[recipe.any.models(i) for i in iterations],
                bigram=recipe.any.bigram if 1 in iterations else [],
                warps=recipe.any.warps if 1 in iterations and recipe.settings.features.warp else [],
                record=step.record,
            log: step.log
            benchmark: step.benchmark
            conda: ENVIRONMENT
            threads: threads_of(step)
            resources: **resources_of(step)
            params: command=command_of(step)
            priority: larger_first(step, 1)
            message: step.message
            shell: RUN_STAGE
