for recipe in plan.recipes:
    for step, iterations, table in recipe.training:

        rule:
            """Embedded Baum-Welch for one recipe and group; keeps the models of every iteration."""
            name: step.name
            input:
                planned_inputs(step),
                utterances=layout.utterances,
                features=recipe.store,
                start=recipe.any.checkpoint(iterations[0] - 1) if iterations[0] > 1 else [],
            output:
                models=[recipe.any.checkpoint(i) for i in iterations],
                table=table,
                record=step.record,
            log: step.log
            benchmark: step.benchmark
            conda: ENVIRONMENT
            threads: threads_of(step)
            resources: **resources_of(step)
            params: command=command_of(step)
            priority: larger_first(step, 2)
            message: step.message
            shell: RUN_STAGE
