"""The jobs of one recipe: training, recognition, divergence and the optional analyses."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from hmmdiv.settings.names import folder_name
from hmmdiv.settings.recipe import Recipe
from hmmdiv.settings.study import Study
from hmmdiv.study import resources
from hmmdiv.study.jobs import ANY, Job, Step
from hmmdiv.study.layout import (
    CROSS_GROUPS,
    POOLED,
    Experiment,
    diagnosed_tables,
    fold_numbers,
    fold_of,
    in_fold,
)

_WHICH = "{wildcards.experiment}"
"""The experiment, in the message of a step that has a job for each."""
_TRAINED_BY = {"features", "model", "training"}


class Part(NamedTuple):
    """The step that does some of a series' iterations, and the table that gets their rows."""

    step: Step
    iterations: range
    table: Path


class RecipePlan:
    """Recipes differ in their numbers of outputs, so each has its own copy of a rule."""

    def __init__(self, study: Study, recipe: Recipe, sizes: resources.Sizes, extract: Step) -> None:
        self.study, self.settings, self.layout = study, recipe, extract.layout
        self._sizes, self._features = sizes, Job(extract)
        self.folder = folder_name(recipe.name)
        self.store = self.layout.features(recipe.features)
        self.any = Experiment("", None, self.layout.recipe(recipe.name) / ANY)
        """The pattern of the paths of all the recipe's experiments."""
        self.iterations = range(1, recipe.training.iterations + 1)
        self._title = f", recipe {self.folder}" * (len(study.recipes) > 1)

        shared = self._split(self.iterations[: recipe.training.pooled_iterations]) or [range(1)]
        # The first job also makes iteration 0, the flat start.
        shared = [range(shared[0].stop), *shared[1:]] if recipe.pools_groups else []
        self.pooling = {part: self._train_pooled(part) for part in shared}
        self.holding_out = [self._hold_out()] if recipe.holds_out else []
        self.tuning = [self._tune()] if recipe.recognition.tuned else []
        self.training = [self._train(part) for part in self._split(self.iterations)]
        self.recognition = [self._recognize(trained) for trained in self.training]
        tables = {self.any.training: self.training, self.any.hypotheses: self.recognition}
        self.joins = [
            (self._join(table, parts), parts, table)
            for table, parts in tables.items()
            if len(parts) > 1
        ]
        self.divergence = self._measure()
        self.diagnostics = self._diagnostics()

    def last_jobs(self) -> list[Job]:
        """Returns the jobs whose tables `correlate` collects. Needs the prepared corpus."""
        steps = [part.step for part in (*self.training, *self.recognition)]
        whole = [self.divergence, *(step for step, _ in self.diagnostics)]
        held = (
            Job(step, in_fold(POOLED, fold))
            for step in (*self.holding_out, *self.tuning)
            for fold in fold_numbers(self.study.folds)
        )
        steps += [step for step, _, _ in self.joins]
        return [*self._of_all(steps), *held, *map(Job, whole)]

    def tables(self) -> list[Path]:
        """Returns those tables. Needs the prepared corpus."""
        return [
            *(path for e in self._experiments() for path in (e.training, e.hypotheses, e.bigram)),
            *(
                path
                for fold in fold_numbers(self.study.folds)
                for path in self.held_out_tables(self.layout.pooled(self.settings.name, fold))
            ),
            *self.layout.divergence_tables(self.settings.name).values(),
            *(path for _, tables in self.diagnostics for path in tables.values()),
        ]

    def held_out_tables(self, all_groups: Experiment) -> list[Path]:
        """Returns the tables that the stage `hold_out` writes in one fold."""
        measured = [
            all_groups.held_out_measure,
            all_groups.held_out_matrix,
        ] * self.settings.divergence.held_out
        return [all_groups.held_out, *measured] * self.settings.holds_out

    def _split(self, iterations: range) -> list[range]:
        size = self.study.iterations_per_job or len(self.iterations)
        return [iterations[start : start + size] for start in range(0, len(iterations), size)]

    def _experiments(self) -> list[Experiment]:
        return self.layout.experiments(self.settings.name, self.study.folds)

    def _of_all(self, steps: list[Step]) -> list[Job]:
        directories = [in_fold(folder_name(e.group), e.fold) for e in self._experiments()]
        return [Job(step, directory) for step in steps for directory in directories]

    def _step(
        self,
        stage: str,
        message: str,
        cost: Callable[[str], resources.Cost],
        arguments: dict[str, Any],
        later: int = 0,
        **options: Any,
    ) -> Step:
        """`later` is the first iteration of a part that does not begin its series.

        The first part has the same record however a series is split, so after a change of
        iterations_per_job no old record can vouch for models that other jobs have since replaced.
        """
        recipes = self.study.recipes
        name = stage + f"_{recipes.index(self.settings) + 1}" * (len(recipes) > 1)
        key = f"{stage}/{self.folder}" + f"/{ANY}" * (_WHICH in message)
        if later:
            name, key = f"{name}_from_{later:02}", f"{key}.from_{later:02}"
        arguments = {"output": self.layout.root, "recipe": self.settings.name, **arguments}
        return Step(self.layout, stage, name, key, message, arguments, cost, **options)

    def _pooled_step(self, stage: str, message: str, **options: Any) -> Step:
        share = 1 / (self._sizes.folds * self._sizes.recipes)
        options["arguments"] |= {"directory": ANY}
        return self._step(stage, message, share=lambda _: share, uses_kernels=True, **options)

    def _train_pooled(self, part: range) -> Step:
        sizes, settings = self._sizes, self.settings.model_dump(include=_TRAINED_BY)
        return self._pooled_step(
            "train_pool",
            f"Training {_WHICH}{self._title}, up to iteration {part[-1]}",
            cost=lambda _: resources.training(sizes.corpus, sizes.corpus, self.settings, part),
            arguments={"settings": settings, "first": part[0], "last": part[-1]},
            later=part[0],
            needs=lambda directory: [
                self._features,
                *(
                    Job(step, directory)
                    for one, step in self.pooling.items()
                    if one.stop == part[0]
                ),
            ],
        )

    def _hold_out(self) -> Step:
        settings = self.settings.model_dump(include=_TRAINED_BY)
        settings["divergence"] = {"held_out": self.settings.divergence.held_out}
        return self._pooled_step(
            "hold_out",
            f"Training {_WHICH}{self._title} without the held-out speakers",
            cost=lambda _: resources.holding_out(self._sizes, self.settings),
            arguments={"settings": settings, "seed": self.study.seed},
            needs=lambda _: [self._features],
        )

    def _tune(self) -> Step:
        settings = self.settings.model_dump(include={*_TRAINED_BY, "recognition"})
        return self._pooled_step(
            "tune",
            f"Tuning the bigram weight and penalty of {_WHICH}{self._title}",
            cost=lambda _: resources.tuning(self._sizes.corpus, self.settings),
            arguments={"settings": settings, "seed": self.study.seed},
            needs=lambda directory: [Job(step, directory) for step in self.holding_out],
        )

    def _part(
        self,
        stage: str,
        doing: str,
        part: range,
        table: Path,
        cost: Callable[..., resources.Cost],
        arguments: dict[str, Any],
        **options: Any,
    ) -> Part:
        """A job that does all iterations writes the table itself, and nothing is joined."""
        sizes, first, last = self._sizes, part[0], part[-1]
        table = table if part == self.iterations else self.any.part(table, part)
        span = f"iterations {first}-{last}" if len(part) > 1 else f"iteration {first}"
        step = self._step(
            stage,
            f"{doing} group {_WHICH}{self._title}, {span}",
            lambda directory: cost(sizes.corpus, sizes.group(directory), self.settings, part),
            {"directory": ANY, "first": first, "last": last, "table": table, **arguments},
            later=first * (first > 1),
            share=sizes.share,
            uses_kernels=True,
            **options,
        )
        return Part(step, part, table)

    def _train(self, part: range) -> Part:
        def needs(directory: str) -> list[Job]:
            before = (one.step for one in self.training if one.iterations.stop == part[0])
            pooled = _pooled_jobs([*self.pooling.values()], directory)
            return [self._features, *pooled, *(Job(step, directory) for step in before)]

        arguments = {"settings": self.settings.model_dump(include=_TRAINED_BY)}
        options = {"needs": needs, "inputs": partial(self._from_pooled, part)}
        return self._part(
            "train", "Training", part, self.any.training, resources.training, arguments, **options
        )

    def _from_pooled(self, part: range, directory: str) -> list[Path]:
        """The pooled iterations that a group's job copies, and the last of them."""
        pooled = self.layout.pooled(self.settings.name, fold_of(directory))
        last = self.settings.training.pooled_iterations
        copied = [path(i) for i in part if i <= last for path in (pooled.models, pooled.fits)]
        return [*copied, pooled.models(last)] if self.pooling else []

    def _recognize(self, trained: Part) -> Part:
        def tuning(directory: str) -> list[Path]:
            pooled = self.layout.pooled(self.settings.name, fold_of(directory))
            return [pooled.tuning for _ in self.tuning]

        return self._part(
            "recognize",
            "Recognising",
            trained.iterations,
            self.any.hypotheses,
            resources.recognising,
            {"settings": self.settings.recognition, "share": self.settings.training.speaker_share},
            needs=lambda directory: [
                Job(trained.step, directory),
                *_pooled_jobs(self.tuning, directory),
            ],
            inputs=tuning,
        )

    def _join(self, table: Path, parts: list[Part]) -> Step:
        stem, number = f"join_{table.stem}", parts[0].step.name.removeprefix(parts[0].step.stage)
        return Step(
            self.layout,
            "join_parts",
            stem + number,
            f"{stem}/{self.folder}/{ANY}",
            f"Joining {table.name} of group {_WHICH}{self._title}",
            {"parts": [part.table for part in parts], "table": table},
            lambda _: resources.TRIVIAL,
            needs=lambda directory: [Job(part.step, directory) for part in parts],
        )

    def _gathering(
        self,
        stage: str,
        doing: str,
        cost: Callable[[resources.Sizes, Recipe], resources.Cost],
        parts: list[Part],
        models: Callable[[Experiment], list[Path]],
        arguments: dict[str, Any],
        **options: Any,
    ) -> Step:
        """A step that reads some `models` of every experiment, which `parts` write."""
        return self._step(
            stage,
            doing + self._title,
            lambda _: cost(self._sizes, self.settings),
            {"folds": self.study.folds, "seed": self.study.seed, **arguments},
            needs=lambda _: self._of_all([part.step for part in parts]),
            inputs=lambda _: [path for one in self._experiments() for path in models(one)],
            gathers=True,
            **options,
        )

    def _measure(self) -> Step:
        return self._gathering(
            "measure_divergence",
            "Measuring ADD and GADD",
            resources.measuring,
            self.training,
            lambda experiment: [*map(experiment.checkpoint, self.iterations)],
            {"iterations": self.iterations[-1], "settings": self.settings.divergence},
        )

    def _diagnostics(self) -> list[tuple[Step, dict[str, Path]]]:
        recipe, asked, last = self.settings, self.study.diagnostics, self.iterations[-1]
        tables = partial(self.layout.recipe_tables, recipe.name)
        share = 0.5 / self._sizes.recipes
        gathering = partial(self._gathering, share=lambda _: share, uses_kernels=True)
        steps = []
        if asked.cross_groups:
            step = gathering(
                "cross_test",
                "Testing all models on all groups",
                resources.cross_testing,
                self.recognition[-1:],
                lambda experiment: [experiment.models(last)],
                {"settings": recipe.model_dump(exclude={"name", "phone_map"})},
            )
            steps.append((step, tables(CROSS_GROUPS)))
        if names := diagnosed_tables(asked):
            settings = asked.model_dump(include={"durations", "dependence"})
            step = gathering(
                "diagnose",
                "Setting the models against aligned speech",
                resources.diagnosing,
                self.training[-1:],
                lambda experiment: [experiment.checkpoint(last)],
                {"iteration": last, "features": recipe.features, "settings": settings},
            )
            steps.append((step, tables(names)))
        return steps


def _pooled_jobs(steps: list[Step], directory: str) -> list[Job]:
    """The jobs of all groups together that are in this experiment's fold."""
    return [Job(step, in_fold(POOLED, fold_of(directory))) for step in steps]
