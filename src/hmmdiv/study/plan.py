"""A study's jobs: each one's stage, arguments, cost, and the jobs whose files it reads."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from hmmdiv.corpus import sources
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.study import Study
from hmmdiv.study import resources
from hmmdiv.study.jobs import Job, Step
from hmmdiv.study.layout import Layout
from hmmdiv.study.recipe_plan import RecipePlan
from hmmdiv.study.screening_plan import screening_steps


class Plan:
    """The steps that all recipes share, and in `recipes` those of each."""

    def __init__(self, study: Study) -> None:
        self.study, self.layout = study, Layout(study.output)
        self.sizes = resources.Sizes(self.layout.groups, study.folds or 1, len(study.recipes))
        self.download = self._step(
            "download_corpus",
            "Downloading speechocean762",
            {"path": str(sources.DOWNLOAD_PATH)},
            lambda _: resources.DOWNLOADING,
            changed=lambda: bool(sources.needs_download(study.corpus)),
        )
        self.compile = self._step(
            "compile_kernels",
            "Compiling the kernels, unless they are cached",
            {},
            lambda _: resources.COMPILING,
            # The cache may have been emptied since the last run, and a look at it is quick.
            changed=lambda: True,
        )
        self.prepare = self._prepare()
        stores = {recipe.features.store_name: recipe.features for recipe in study.recipes}
        self.stores = {
            name: (features, self._extract(features, f"_{number}" * (len(stores) > 1)))
            for number, (name, features) in enumerate(stores.items(), 1)
        }
        self.recipes = [
            RecipePlan(study, recipe, self.sizes, self.stores[recipe.features.store_name][1])
            for recipe in study.recipes
        ]
        self.screen, self.require_fit = screening_steps(
            study, self.sizes, self.stores[study.recipes[0].features.store_name][1]
        )
        self._iterations = sum(recipe.training.iterations for recipe in study.recipes)
        self.correlate = self._correlate()
        self.draw = self._draw()
        self.redraw = replace(self.draw, name="figures", key="figures", needs=lambda _: [])

    def _step(
        self,
        stage: str,
        message: str,
        arguments: dict[str, Any],
        cost: Callable[[str], resources.Cost],
        **options: Any,
    ) -> Step:
        return Step(self.layout, stage, stage, stage, message, arguments, cost, **options)

    def _prepare(self) -> Step:
        study = self.study
        sample_rate = max(recipe.features.sample_rate for recipe in study.recipes)
        of_recipes = {"sample_rate": sample_rate, "recipe_maps": study.recipe_maps}
        named = [path for _, path in sources.named_files(study.corpus)]
        named += [Path(one) for one in study.recipe_maps.values() if isinstance(one, str)]
        return self._step(
            "prepare_corpus",
            "Reading the corpus",
            {"output": self.layout.root, "settings": study.selection, **of_recipes},
            lambda _: resources.preparing(study.corpus),
            # The same relative paths name other files when the working directory is another.
            also=[str(path.absolute()) for path in named],
            # A folder as input would miss an edit inside it, and thousands of inputs are slow.
            changed=partial(sources.changed, self.layout.sources),
        )

    def _extract(self, features: FeatureSettings, number: str) -> Step:
        return Step(
            self.layout,
            "extract_features",
            f"extract_features{number}",
            f"extract_features/{features.store_name}",
            f"Computing features ({features.store_name})",
            {"output": self.layout.root, "settings": features.stored},
            lambda _: resources.extracting(self.sizes.corpus),
            needs=lambda _: [Job(self.prepare)],
            share=lambda _: 1,
            most_threads=resources.MAX_THREADS,
            uses_kernels=True,
        )

    def _correlate(self) -> Step:
        sizes, settings = self.sizes, self.study.model_dump(exclude={"output", "report"})
        return self._step(
            "correlate",
            "Correlating GADD with accuracy",
            {"output": self.layout.root, "study": settings},
            lambda _: resources.correlating(sizes, self._iterations),
            needs=lambda _: [
                Job(self.require_fit),
                *(job for recipe in self.recipes for job in recipe.last_jobs()),
            ],
            inputs=lambda _: [path for recipe in self.recipes for path in recipe.tables()],
            also=version("hmmdiv"),  # The tables record it.
            gathers=True,
        )

    def _draw(self) -> Step:
        return self._step(
            "draw",
            "Drawing the figures and the report",
            {"output": self.layout.root, "settings": self.study.report},
            lambda _: resources.drawing(self.sizes, self._iterations),
            needs=lambda _: [Job(self.correlate)],
            share=lambda _: 1,
            most_threads=4,
        )
