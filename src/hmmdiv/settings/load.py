"""A study's settings from config files, or from a mapping such as Snakemake's `config`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from hmmdiv.errors import InputError
from hmmdiv.settings.faults import explain
from hmmdiv.settings.keys import Key, choices_in, section_in
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.settings.study import Study
from hmmdiv.settings.yaml_file import read_yaml


class Config(dict[str, Any]):
    """The contents of config files, with the file and line of each key."""

    def __init__(self) -> None:
        self.places: dict[Key, str] = {}

    def override(self, values: Mapping[str, Any], places: Mapping[Key, str] | None = None) -> None:
        """Merge as Snakemake does: mappings by key, while anything else replaces."""
        self._merge(self, _tidied(values, Study), ())
        self.places |= places or {}

    def _merge(self, target: dict[str, Any], values: Mapping[str, Any], parent: Key) -> None:
        for name, value in values.items():
            if isinstance(value, Mapping):
                if not isinstance(target.get(name), dict):
                    target[name] = {}
                self._merge(target[name], value, (*parent, name))
            else:
                target[name] = value
                self.places.pop((*parent, name), None)


def read_config(paths: Sequence[Path]) -> Config:
    """Return the files' values as one dict, as typed and unchecked. Later files win."""
    config = Config()
    for path in paths:
        config.override(*read_yaml(Path(path)))
    return config


def parse_study(config: Mapping[str, Any]) -> Study:
    """Check a config. One InputError names every fault, by line if `read_config` made it."""
    given = _tidied(config, Study)
    try:
        return Study.model_validate(given)
    except ValidationError as failure:
        places = config.places if isinstance(config, Config) else {}
        raise InputError(explain(failure, given, places)) from None


def load_study(paths: Sequence[Path]) -> Study:
    """Return the study that these YAML files describe."""
    return parse_study(read_config(paths))


def parse_sections(sections: Mapping[str, Any]) -> RecipeSections:
    """Check a recipe's sections that a Python program gives. One InputError names every fault."""
    given = _tidied(sections, RecipeSections)
    try:
        return RecipeSections.model_validate(given)
    except ValidationError as failure:
        raise InputError(explain(failure, given, {})) from None


def _tidied(value: Any, annotation: Any) -> Any:
    """Put a choice such as `HTK` in its own letter case, and drop headings with nothing under them.

    A heading whose lines are all commented out is None to YAML, and sets nothing.
    """
    if isinstance(value, str):
        return value.lower() if value.lower() in choices_in(annotation) else value
    if isinstance(value, list):
        return [_tidied(item, annotation) for item in value]
    if not (isinstance(value, Mapping) and (section := section_in(annotation))):
        return value
    types = {name: field.annotation for name, field in section.model_fields.items()}
    return {
        name: _tidied(item, types.get(name))
        for name, item in value.items()
        if not (item is None and name in types and types[name] is section_in(types[name]))
    }
