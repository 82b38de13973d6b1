for recipe in plan.recipes:
    for step, tables in recipe.diagnostics:

        rule:
            """An optional analysis of a recipe's final models, on the test speakers."""
            name: step.name
            input:
                planned_inputs(step),
                utterances=layout.utterances,
                groups=layout.groups,
                scoring_map=layout.scoring_map,
                features=recipe.store,
            output:
                **tables,
                record=step.record,
            log: step.log
            benchmark: step.benchmark
            conda: ENVIRONMENT
            threads: threads_of(step)
            resources: **resources_of(step)
            params: command=command_of(step)
            message: step.message
            shell: RUN_STAGE
