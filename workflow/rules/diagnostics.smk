from hmmdiv.study.diagnostic_tables import cross_tables, diagnosed_tables

# What `correlate` waits for. With the default settings it is nothing, and there are no rules.
DIAGNOSTIC_TABLES = []


def diagnostic_steps(recipe):
    """Each job that the settings ask for: its step, its tables and its message."""
    asked, shared = STUDY.diagnostics, dict(output=RESULTS.root, recipe=recipe.name)

    def step(stage, cost, **arguments):
        return Step(
            stage,
            dict(shared, folds=STUDY.folds, seed=STUDY.seed, **arguments),
            lambda _: cost(corpus_size(), len(group_sizes()), FOLDS, recipe),
            key=f"{stage}/{folder_name(recipe.name)}",
            name=rule_name(stage, recipe),
            share=lambda _: 0.5 / len(STUDY.recipes),
        )

    if asked.cross_groups:
        crossing = step(
            "cross_test", estimates.cross_testing, settings=recipe.model_dump(exclude={"name"})
        )
        yield crossing, cross_tables(RESULTS, recipe.name), "Testing all models on all groups"
    if tables := diagnosed_tables(RESULTS, recipe.name, asked):
        diagnosing = step(
            "diagnose",
            estimates.diagnosing,
            iteration=recipe.training.iterations,
            features=recipe.features,
            settings=asked.model_dump(exclude={"cross_groups"}),
        )
        yield diagnosing, tables, "Setting the models against aligned speech"


def final_models(recipe):
    return lambda _: [cell.models(recipe.training.iterations) for cell in cells(recipe)]


def tuning_tables(recipe):
    folds = range(1, FOLDS + 1) if STUDY.folds else [None]
    return [RESULTS.tuning(recipe.name, fold) for fold in folds if recipe.recognition.tune]


for recipe in STUDY.recipes:
    for step, tables, doing in diagnostic_steps(recipe):
        DIAGNOSTIC_TABLES += tables.values()

        rule:
            """An optional analysis of a recipe's final models, on the test speakers."""
            name:
                step.name
            input:
                step.rerun_if_stale,
                utterances=RESULTS.utterances,
                groups=RESULTS.groups,
                scoring_map=RESULTS.scoring_map,
                features=RESULTS.features(recipe.features),
                models=final_models(recipe),
                tuning=tuning_tables(recipe) if step.stage == "cross_test" else [],
                kernels=step.kernels,
            output:
                **tables,
                record=step.record,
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
            message:
                f"{doing}{titled(recipe)}"
            shell:
                RUN_STAGE
