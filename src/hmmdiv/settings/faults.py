"""Pydantic's complaints about a config, in the user's terms."""

from collections.abc import Mapping
from difflib import get_close_matches
from re import findall, fullmatch
from typing import Any, cast

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from hmmdiv.settings.keys import Key, dotted, known_keys
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.settings.study import Study

MAX_FAULTS = 20

_WANTED = {
    "int_": "a whole number",
    "float_": "a number",
    "finite_number": "a finite number",
    "bool_": "true or false",
    "string_type": "text",
    "string_too_short": "some text",
    "list_type": "a list in brackets, such as [a, b]",
    "model_type": "its settings under it, indented, each as `key: value`",
    "dict_type": "its entries under it, indented, each as `key: value`",
    "greater_than_equal": "at least {ge:g}",
    "greater_than": "more than {gt:g}",
    "less_than_equal": "at most {le:g}",
    "less_than": "less than {lt:g}",
    "too_short": "at least {min_length} of them",
    "too_long": "at most {max_length} of them",
    "literal_error": "{expected}",
}
"""What to ask for, by the start of pydantic's type of error."""


def explain(failure: ValidationError, config: Mapping[str, Any], places: Mapping[Key, str]) -> str:
    """Return a message with a line for each fault, and its file and line where they are known."""
    errors = failure.errors()
    at_top = {(error["loc"], error["msg"]) for error in errors}
    faults: dict[tuple[Key, str], list[ErrorDetails]] = {}
    for error in errors:
        location = error["loc"]
        if _is_inherited(error, config):
            if (location[2:], error["msg"]) in at_top:
                continue
            if len(_given_part(location, config)) <= 2:
                location = location[2:]
        key = _given_part(location, config)
        # A value that fits no member of a union fails once for each: those make one line.
        absent = dotted(location) if error["type"] == "missing" else ""
        faults.setdefault((key, absent), []).append(error)
    # Where one member of a union fits well enough to find a fault inside, the others say nothing.
    entered = {key[:depth] for key, _ in faults for depth in range(len(key))}
    lines = [
        (f"{places[key]}: " if key in places else "")
        + (f"{absent} is missing. {_how_to_add(absent)}" if absent else _sentence(key, found))
        for (key, absent), found in faults.items()
        if not (key in entered and all(error["type"].endswith("_type") for error in found))
    ]
    if len(lines) == 1:
        return lines[0]
    more = [f"and {len(lines) - MAX_FAULTS} more."] if len(lines) > MAX_FAULTS else []
    return "\n  ".join([f"The settings have {len(lines)} faults:", *lines[:MAX_FAULTS], *more])


def _is_inherited(error: ErrorDetails, config: Mapping[str, Any]) -> bool:
    """Whether a recipe's fault may come from the top-level sections."""
    location = error["loc"]
    if location[:1] != ("recipes",) or len(location) < 2:
        return False
    if len(location) == 2:
        return not config.get("recipes")
    in_recipe, at_top = _given_part(location, config)[2:], _given_part(location[2:], config)
    shared = location[2] in RecipeSections.model_fields
    return shared and (len(in_recipe) < len(at_top) or isinstance(error["input"], dict))


def _given_part(location: Key, value: Any) -> Key:
    """As much of pydantic's location as the user wrote. The rest names types or absent keys."""
    given: list[str | int] = []
    for part in location:
        parts = range(len(value)) if isinstance(value, list) else value
        if isinstance(value, list | Mapping) and part in parts:
            given.append(part)
            value = cast(Any, value)[part]
        elif "[" not in str(part):  # as in "dict[str,str]", one member of a union
            break
    return tuple(given)


def _how_to_add(key: str) -> str:
    if key == "corpus":
        return "Say where the recordings are, as in `corpus: {format: table, path: speech.csv}`."
    return f"Add `{key.rpartition('.')[2]}:` with a value."


def _sentence(key: Key, errors: list[ErrorDetails]) -> str:
    name = dotted(key)[:200]
    if errors[0]["type"] in ("extra_forbidden", "invalid_key"):
        return f"{name} is not a setting. {_nearest_key(key)}"
    for error in errors:
        if error["type"] == "value_error":
            cause = str(error["ctx"]["error"]).rstrip(".")
            return f"{name}: {cause}." if name else f"{cause}."
    wanted = " or ".join(dict.fromkeys(map(_wanted, errors)))
    return f"{name} {_shown(errors[0]['input'])}. Give {wanted}.{_hint(errors[0])}"


def _shown(value: Any) -> str:
    if value is None or value == "":
        return "is empty"
    if isinstance(value, list):
        return f"is a list of {len(value)}"
    if isinstance(value, Mapping):
        return "has keys under it"
    return f'is "{value[:80]}"' if isinstance(value, str) else f"is {value}"


def _wanted(error: ErrorDetails) -> str:
    for start, wanted in _WANTED.items():
        if error["type"].startswith(start):
            return wanted.format(**error.get("ctx", {})).replace("'", '"')
    return f"another value ({error['msg']})"


def _hint(error: ErrorDetails) -> str:
    given = str(error["input"])[:80]
    if error["type"] == "literal_error":
        choices = findall(r"'(.*?)'", error["ctx"]["expected"])
        close = get_close_matches(given.lower(), choices, n=1)
        return f' Did you mean "{close[0]}"?' if close else ""
    if error["type"] == "float_parsing" and fullmatch(r"-?\d+,\d+", given):
        return " Write decimals with a point."
    return ""


def _nearest_key(key: Key) -> str:
    name = str(key[-1])[:80]
    parent = tuple(part for part in key[:-1] if isinstance(part, str))
    known = list(known_keys(Study))
    siblings = [other[-1] for other in known if other[:-1] == parent]
    if ":" in name:
        return "Put a space after the colon."
    if tuple(name.split(".")) in known and "." in name:
        section, _, rest = name.partition(".")
        return f"Write `{rest}:` indented under `{section}:`."
    elsewhere = [dotted(other) for other in known if other[-1] == name and other[0] != "recipes"]
    if elsewhere:
        where = elsewhere[0] if "." in elsewhere[0] else f"{name} at the top level, unindented"
        return f"Did you mean {' or '.join([where, *elsewhere[1:]])}?"
    if close := get_close_matches(name.lower(), siblings, n=1):
        return f'Did you mean "{close[0]}"?'
    return f"The settings there are {', '.join(sorted(siblings))}."
