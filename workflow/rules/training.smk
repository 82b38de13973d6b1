COMPILED = LOGS / "kernels-compiled"


rule compile_kernels:
    """Compile once, while the corpus is read, and not in every job."""
    output:
        done=COMPILED,
    log:
        LOGS / "compile_kernels.log",
    params:
        job=job("compile_kernels", done=COMPILED),
    shell:
        RUN_STAGE


for recipe in STUDY.recipes:
    cell = RESULTS.any_cell(recipe.name)

    rule:
        """Embedded Baum-Welch for one recipe and group; keeps the model of every iteration."""
        name:
            rule_name("train", recipe)
        input:
            utterances=RESULTS.utterances,
            features=RESULTS.features(recipe.features),
            compiled=ancient(COMPILED),
        output:
            models=[cell.models(iteration) for iteration in iterations(recipe)],
            table=cell.training,
        log:
            LOGS / "train" / folder_name(recipe.name) / "{place}.log",
        params:
            job=cell_job(
                "train",
                recipe,
                cell.training,
                settings=recipe.model_dump(include={"features", "model", "training"}),
                first=1,
                last=recipe.training.iterations,
            ),
        threads: share_of_cores
        priority: 1
        shell:
            RUN_STAGE
