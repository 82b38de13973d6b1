"""The settings and software that made a study, without anything that could name a speaker."""

import platform
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any, Literal, get_args, get_origin

import pandas as pd
from pydantic import BaseModel

from hmmdiv.analysis.tables import FORMAT_VERSION
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.settings.study import Study

WITHHELD = "(set, but not recorded)"

# Free text may be a path, or a filter that lists speakers. These settings are the exceptions: what
# they hold labels the tables anyway.
_LABELS = frozenset({"group_by", "groups", "test_only"})
_PACKAGES = (
    *("hmmdiv", "numpy", "scipy", "numba", "pandas", "librosa", "soundfile", "soxr", "rapidfuzz"),
    *("matplotlib", "snakemake"),
)


def settings_table(study: Study) -> pd.DataFrame:
    """Every setting that results depend on. `recipe` is empty for those of all recipes."""
    elsewhere = {"output", "report", "iterations_per_job", "recipes", "speaker_shares"}
    elsewhere |= RecipeSections.model_fields.keys()
    rows = [("", *row) for row in _flattened(study, without=elsewhere)]
    for recipe in study.recipes:
        rows += [(recipe.name, *row) for row in _flattened(recipe, without={"name"})]
    return pd.DataFrame(rows, columns=["recipe", "key", "text"])


def _flattened(
    section: BaseModel, prefix: str = "", without: set[str] | None = None
) -> Iterator[tuple[str, str]]:
    for name, field in type(section).model_fields.items():
        key, value = prefix + name, getattr(section, name)
        if without and name in without:
            continue
        if isinstance(value, BaseModel):
            yield from _flattened(value, f"{key}.")
        elif key in _LABELS or _is_closed(field.annotation) or not value:
            yield key, _text(value)
        else:
            yield key, WITHHELD


def _text(value: object) -> str:
    if isinstance(value, list | tuple | dict):
        return ", ".join(map(_text, value))
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)


def _is_closed(annotation: Any) -> bool:
    """Whether the type admits only numbers, truth values and words of our own."""
    if annotation in (int, float, bool, type(None), ...) or get_origin(annotation) is Literal:
        return True
    # An annotated type has its constraints after it.
    parts = get_args(annotation)[: 1 if hasattr(annotation, "__metadata__") else None]
    return bool(parts) and all(map(_is_closed, parts))


def versions_table() -> pd.DataFrame:
    """The versions of the packages that results depend on, of Python and of the tables' format."""
    rows = [(name, version(name)) for name in _PACKAGES]
    rows += [("python", platform.python_version()), ("tables", str(FORMAT_VERSION))]
    return pd.DataFrame(rows, columns=["package", "version"])
