"""What is learnt from held-out training speakers of all groups, once a fold."""

for recipe in plan.recipes:
    for step in recipe.holding_out:

        rule:
            """Models trained without a third of the speakers, and their separability on those."""
            name: step.name
            input:
                planned_inputs(step),
                utterances=layout.utterances,
                features=recipe.store,
            output:
                tables=recipe.held_out_tables(recipe.any),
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

    for step in recipe.tuning:

        rule:
            """The bigram weight and penalty that do best on held-out training speakers."""
            name: step.name
            input:
                planned_inputs(step),
                utterances=layout.utterances,
                scoring_map=layout.scoring_map,
                features=recipe.store,
                held_out=recipe.any.held_out,
            output:
                table=recipe.any.tuning,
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
