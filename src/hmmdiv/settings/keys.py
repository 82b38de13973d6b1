"""The keys that a config file may hold, found from the settings classes."""

from collections.abc import Iterator
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

Key = tuple[str | int, ...]
"""The way to a value: names in mappings and positions in lists."""


def section_in(annotation: Any) -> type[BaseModel] | None:
    """Return the settings class in a field's type, be it alone, optional or in a list."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(section_in, get_args(annotation))), None)


def choices_in(annotation: Any) -> tuple[Any, ...]:
    """Return the fixed values that a field's type offers, or none if it takes any text too."""
    members = get_args(annotation)
    if get_origin(annotation) is Literal:
        return members
    return () if str in members else tuple(c for member in members for c in choices_in(member))


def known_keys(section: type[BaseModel]) -> Iterator[tuple[str, ...]]:
    """Yield every key at and under a section, with list positions left out."""
    for name, field in section.model_fields.items():
        yield (name,)
        if inner := section_in(field.annotation):
            yield from ((name, *key) for key in known_keys(inner))


def dotted(key: Key) -> str:
    """Return a key as messages write it, such as `recipes[2].model.states`, counting from 1."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in key)
    return "".join(parts).removeprefix(".")
