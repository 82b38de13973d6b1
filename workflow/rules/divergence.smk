for recipe in plan.recipes:

    rule:
        """ADD between every two phones, and GADD, from the models of each group and iteration."""
        name: recipe.divergence.name
        input:
            planned_inputs(recipe.divergence),
            utterances=layout.utterances,
            groups=layout.groups,
        output:
            **layout.divergence_tables(recipe.settings.name),
            record=recipe.divergence.record,
        log: recipe.divergence.log
        benchmark: recipe.divergence.benchmark
        conda: ENVIRONMENT
        threads: threads_of(recipe.divergence)
        resources: **resources_of(recipe.divergence)
        params: command=command_of(recipe.divergence)
        priority: 2
        message: recipe.divergence.message
        shell: RUN_STAGE
