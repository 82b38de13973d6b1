"""Which working tables the optional analyses write. The workflow and the stages both ask here."""

from pathlib import Path

from hmmdiv.settings.diagnostics import DiagnosticsSettings
from hmmdiv.stages.layout import Results

CROSS = ("cross_groups", "cross_add")
DURATIONS = ("durations", "states")
DEPENDENCE = ("autocovariance", "information", "neighbours")
EVERY = (*CROSS, "aligned", *DURATIONS, *DEPENDENCE)
"""Each has a table of the same name in tables/."""


def cross_tables(results: Results, recipe: str) -> dict[str, Path]:
    """Those of `cross_test`, by name."""
    return _paths(results, recipe, CROSS)


def diagnosed_tables(
    results: Results, recipe: str, settings: DiagnosticsSettings
) -> dict[str, Path]:
    """Those of `diagnose`, by name."""
    names = DURATIONS * settings.durations + DEPENDENCE * settings.dependence
    return _paths(results, recipe, ("aligned", *names) if names else ())


def _paths(results: Results, recipe: str, names: tuple[str, ...]) -> dict[str, Path]:
    return {name: results.recipe(recipe) / f"{name}.tsv" for name in names}
