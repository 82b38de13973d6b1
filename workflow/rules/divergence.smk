def divergence_tables(recipe):
    names = ("add", "measures", "phones", "common")
    return {name: RESULTS.recipe(recipe.name) / f"{name}.tsv" for name in names}


def every_model(recipe):
    return lambda _: [cell.models(i) for cell in cells(recipe) for i in iterations(recipe)]


for recipe in STUDY.recipes:

    rule:
        """ADD between every two phones, and GADD, for each group and iteration of a recipe."""
        name:
            rule_name("measure_divergence", recipe)
        input:
            models=every_model(recipe),
        output:
            **divergence_tables(recipe),
        log:
            LOGS / "measure_divergence" / f"{folder_name(recipe.name)}.log",
        params:
            job=job(
                "measure_divergence",
                output=RESULTS.root,
                recipe=recipe.name,
                folds=STUDY.folds,
                iterations=recipe.training.iterations,
                settings=recipe.divergence,
                seed=STUDY.seed,
            ),
        shell:
            RUN_STAGE
