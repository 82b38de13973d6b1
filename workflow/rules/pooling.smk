"""The training that all groups share, once a fold."""

for recipe in plan.recipes:
    for iterations, step in recipe.pooling.items():

        rule:
            """The reference for warps, and the iterations that all groups share."""
            name: step.name
            input:
                planned_inputs(step),
                utterances=layout.utterances,
                features=recipe.store,
                start=recipe.any.models(iterations[0] - 1) if iterations[0] else [],
            output:
                models=[recipe.any.models(i) for i in iterations],
                fits=[recipe.any.fits(i) for i in iterations if i],
                record=step.record,
            log: step.log
            benchmark: step.benchmark
            conda: ENVIRONMENT
            threads: threads_of(step)
            resources: **resources_of(step)
            params: command=command_of(step)
            wildcard_constraints: experiment=POOLED
            priority: 3
            message: step.message
            shell: RUN_STAGE
