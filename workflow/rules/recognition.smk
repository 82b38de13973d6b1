for recipe in STUDY.recipes:
    cell = RESULTS.any_cell(recipe.name)

    rule:
        """Recognise and score one group's test speakers with the models of every iteration."""
        name:
            rule_name("recognize", recipe)
        input:
            utterances=RESULTS.utterances,
            features=RESULTS.features(recipe.features),
            models=[cell.models(iteration) for iteration in iterations(recipe)],
        output:
            table=cell.hypotheses,
            bigram=cell.bigram,
        log:
            LOGS / "recognize" / folder_name(recipe.name) / "{place}.log",
        params:
            job=cell_job(
                "recognize",
                recipe,
                cell.hypotheses,
                settings=recipe.recognition,
                first=1,
                last=recipe.training.iterations,
            ),
        threads: share_of_cores
        shell:
            RUN_STAGE
