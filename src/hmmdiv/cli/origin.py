"""The study that a model file lies in, for `export`, which is given only the file."""

import os
from pathlib import Path
from typing import NamedTuple

from hmmdiv.study.layout import Experiment, Layout


class Origin(NamedTuple):
    """Where in a study a model file lies."""

    layout: Layout
    experiment: Experiment
    iteration: int

    @property
    def is_recognised(self) -> bool:
        """Whether the hypotheses are of these models. A run may have stopped after retraining."""
        hypotheses, models = self.experiment.hypotheses, self.experiment.models(self.iteration)
        return hypotheses.exists() and hypotheses.stat().st_mtime_ns >= models.stat().st_mtime_ns


def origin_of(path: Path) -> Origin | None:
    """None for a file that has been copied elsewhere, or is another toolkit's."""
    # This takes out any `..`. Following links would leave a study whose recipes/ is one.
    path = Path(os.path.abspath(path))  # noqa: PTH100
    models = path.parent
    if models.name != "models" or not path.stem.isdecimal():
        return None
    for recipe in models.parents[1:3]:
        layout = Layout(recipe.parent.parent)
        if layout.recipe(recipe.name) == recipe and layout.groups.exists():
            place = models.parent.relative_to(recipe).as_posix()
            try:
                experiment = layout.experiment_at(recipe.name, place)
            except KeyError:  # The study has been run again with other groups.
                return None
            iteration = int(path.stem)
            return (
                Origin(layout, experiment, iteration)
                if experiment.models(iteration) == path
                else None
            )
    return None
