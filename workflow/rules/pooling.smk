"""The jobs of a recipe that take all groups' training speakers together, once a fold."""

from hmmdiv.study.layout import Experiment


wildcard_constraints:
    pool=r"all\.groups(/fold-\d+)?",


def fold_of(place):
    _, _, fold = place.partition("/")
    return int(fold.removeprefix("fold-")) if fold else None


def pooled_parts(recipe):
    """The first job also makes iteration 0, the flat start."""
    if not recipe.pools_groups:
        return []
    last = recipe.training.pooled_iterations
    first, *later = parts(last, STUDY.iterations_per_job) if last else [range(1)]
    return [range(first.stop), *later]


def pool_step(stage, recipe, cost, later="", **arguments):
    return Step(
        stage,
        lambda wildcards: dict(
            output=RESULTS.root, recipe=recipe.name, fold=fold_of(wildcards.pool), **arguments
        ),
        cost,
        key=f"{stage}/{folder_name(recipe.name)}/{{pool}}{later and '.'}{later}",
        name=f"{rule_name(stage, recipe)}{later and '_'}{later}",
        share=lambda _: 1 / (FOLDS * len(STUDY.recipes)),
    )


def training_pool(recipe, part):
    return pool_step(
        "train_pool",
        recipe,
        lambda _: estimates.training(corpus_size(), corpus_size(), recipe, part),
        later=f"from_{part[0]:02}" if part[0] else "",
        settings=recipe.model_dump(include={"features", "model", "training"}),
        first=part[0],
        last=part[-1],
    )


def tuning(recipe):
    return pool_step(
        "tune",
        recipe,
        lambda _: estimates.tuning(corpus_size(), recipe),
        settings=recipe.model_dump(include={"features", "model", "training", "recognition"}),
        seed=STUDY.seed,
    )


def from_pool(recipe, part):
    """An input function: the pooled iterations that a group's job copies, and the last of them."""

    def files(wildcards):
        pool = RESULTS.pool(recipe.name, fold_of(wildcards.place))
        last = recipe.training.pooled_iterations
        copied = [path(i) for i in part if i <= last for path in (pool.models, pool.fits)]
        return [*copied, pool.models(last)] if recipe.pools_groups else []

    return files


def from_tuning(recipe):
    """An input function: the table that chooses a group's bigram weight and penalty, if any."""
    return lambda wildcards: (
        RESULTS.tuning(recipe.name, fold_of(wildcards.place)) if recipe.recognition.tune else []
    )


for recipe in STUDY.recipes:
    pool = Experiment("", None, RESULTS.recipe(recipe.name) / "{pool}")

    for part in pooled_parts(recipe):
        step = training_pool(recipe, part)

        rule:
            """The reference for warps, and the iterations that all groups share."""
            name:
                step.name
            input:
                step.rerun_if_stale,
                utterances=RESULTS.utterances,
                features=RESULTS.features(recipe.features),
                start=pool.models(part[0] - 1) if part[0] else [],
                kernels=step.kernels,
            output:
                record=step.record,
                models=[pool.models(iteration) for iteration in part],
                fits=[pool.fits(iteration) for iteration in part if iteration],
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
            priority: 3
            message:
                f"Training {{wildcards.pool}}{titled(recipe)}, up to iteration {part[-1]}"
            shell:
                RUN_STAGE

    if recipe.recognition.tune:
        step = tuning(recipe)

        rule:
            """The bigram weight and penalty that do best on held-out training speakers."""
            name:
                step.name
            input:
                step.rerun_if_stale,
                utterances=RESULTS.utterances,
                scoring_map=RESULTS.scoring_map,
                features=RESULTS.features(recipe.features),
                kernels=step.kernels,
            output:
                record=step.record,
                table=pool.folder / RESULTS.tuning(recipe.name, None).name,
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
            priority: 3
            message:
                f"Tuning the bigram weight and penalty of {{wildcards.pool}}{titled(recipe)}"
            shell:
                RUN_STAGE
