"""Which working tables the optional analyses write. The workflow and the stages both ask here."""

from pathlib import Path

from hmmdiv.settings.diagnostics import DiagnosticsSettings
from hmmdiv.study.layout import Layout

CROSS = ("cross_groups", "cross_add")
DURATIONS = ("durations", "states")
DEPENDENCE = ("autocovariance", "information", "neighbours")
EVERY = (*CROSS, "aligned", *DURATIONS, *DEPENDENCE)
"""Each has a table of the same name in tables/."""


def cross_tables(layout: Layout, recipe: str) -> dict[str, Path]:
    """Those of `cross_test`, by name."""
    return _paths(layout, recipe, CROSS)


def diagnosed_tables(layout: Layout, recipe: str, settings: DiagnosticsSettings) -> dict[str, Path]:
    """Those of `diagnose`, by name."""
    names = DURATIONS * settings.durations + DEPENDENCE * settings.dependence
    return _paths(layout, recipe, ("aligned", *names) if names else ())


def _paths(layout: Layout, recipe: str, names: tuple[str, ...]) -> dict[str, Path]:
    return {name: layout.recipe(recipe) / f"{name}.tsv" for name in names}
