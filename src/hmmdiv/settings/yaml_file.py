"""One YAML file, read so that every value stays as it was typed and keeps its line.

Even YAML 1.2 would turn the speaker `007` into 7 and the group `6.50` into 6.5. Here a value is a
number only if it prints back as typed. The rest is text, until the setting's type decides.
"""

import re
import warnings
from itertools import count
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, CommentedSeq, MappingNode, RoundTripConstructor, ScalarNode
from ruamel.yaml.error import MarkedYAMLError, ReusedAnchorWarning
from ruamel.yaml.reader import ReaderError

from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text
from hmmdiv.settings.keys import Key

MAX_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 50_000
"""With every alias written out."""

_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_LAYOUT = re.compile(r"^[- \xa0]*(\w+:[ \xa0]*)?", re.MULTILINE)
_REMEDIES = {
    r"character '\t'": "Use spaces, not tabs.",
    "escape": "Put text with backslashes in single quotes.",
    "another document": "Delete the `---` line, or split the file in two.",
    "for merging": "Give `<<` the alias of a section.",
    "": "Check the indentation, the brackets and the space after each colon, and quote text that "
    "starts with a symbol.",
}


class _LineError(Exception):
    """A line, counted from 0, and what is wrong there."""


class _Text(str):
    """A key or a value as it was typed."""

    line: int
    quoted: bool

    def value(self) -> str | int | float | None:
        """Return the number or the None that unquoted text stands for, or else the text."""
        if not self.quoted and (match := _NUMBER.fullmatch(self)):
            number = float(self) if match[1] else int(self)
            return number if str(number) == self else str(self)
        return None if not self.quoted and self in ("", "~", "null") else str(self)


class _Constructor(RoundTripConstructor):
    """Leaves every scalar as `_Text`, and words its refusals for a researcher."""

    def construct_object(self, node: Any, deep: bool = False) -> Any:
        line = node.start_mark.line
        if node.ctag.handle and node.ctag.suffix not in ("str", "seq", "map"):
            raise _LineError(line, 'YAML reads "!" as the start of a tag. Put the text in quotes.')
        if node in self.recursive_objects:
            raise _LineError(line, "an alias stands inside its own anchor. Move it out.")
        for key, _ in node.value if isinstance(node, MappingNode) else ():
            if not isinstance(key, ScalarNode):
                fault = "a key is not plain text. Quote it, or remove the brackets."
                raise _LineError(key.start_mark.line, fault)
        if not isinstance(node, ScalarNode):
            return super().construct_object(node, deep)
        if node.style == '"' and node.value.strip() and re.search(r"[\0-\x1f]", node.value):
            fault = "in double quotes a backslash makes a control character. Use single quotes."
            raise _LineError(line, fault)
        text = _Text(node.value)
        text.line, text.quoted = line, bool(node.style)
        return text

    def check_mapping_key(self, node: Any, key_node: Any, mapping: Any, key: Any, _: Any) -> bool:
        if key in mapping:
            first = mapping.lc.key(key)[0] + 1
            raise _LineError(key.line, f'"{key}" is already given on line {first}. Keep one.')
        return True


def read_yaml(path: Path) -> tuple[dict[str, Any], dict[Key, str]]:
    """Return a file's mapping, and the place ("FILE, line N") of each key and list entry in it."""
    lines: dict[Key, int] = {}
    values = count(1)

    def plain(item: Any, key: Key, line: int) -> Any:
        lines[key] = line
        if len(key) > MAX_DEPTH:
            raise _LineError(line, f"nested over {MAX_DEPTH} deep. Check brackets and aliases.")
        if next(values) > MAX_VALUES:
            raise _LineError(line, f"the file has over {MAX_VALUES:,} values. Use fewer aliases.")
        if isinstance(item, dict):
            return {str(k): plain(v, (*key, str(k)), k.line) for k, v in item.items()}
        if isinstance(item, CommentedSeq):
            return [plain(v, (*key, i), item.lc.item(i)[0]) for i, v in enumerate(item)]
        return item.value()

    try:
        root = _load(path)
        if not isinstance(root, dict | None):
            raise _LineError(0, "expected settings. Write `key: value`, a space after the colon.")
        mapping = plain(root or {}, (), 0)
    except _LineError as error:
        raise InputError(f"{path}, line {error.args[0] + 1}: {error.args[1]}") from None
    return mapping, {key: f"{path}, line {line + 1}" for key, line in lines.items() if key}


def _load(path: Path) -> Any:
    if path.is_file() and path.stat().st_size > MAX_BYTES:
        raise InputError(
            f"{path} is over {MAX_BYTES // 1024} KiB, too large for a config file. "
            "Give the study's YAML file."
        )
    # Text pasted from a web page is laid out with no-break spaces, which YAML takes for letters.
    text = _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), read_text(path))
    yaml = YAML(typ="safe", pure=True)
    yaml.Constructor = _Constructor
    try:
        with warnings.catch_warnings(action="error", category=ReusedAnchorWarning):
            return yaml.load(text)
    except MarkedYAMLError as error:
        start = f" from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = f"{error.context}{start}, {error.problem}" if error.context else error.problem
        remedy = next(remedy for sign, remedy in _REMEDIES.items() if sign in problem)
        raise _LineError(error.problem_mark.line, f"not valid YAML ({problem}). {remedy}") from None
    except ReaderError as error:
        line = text.count("\n", 0, error.position)
        raise _LineError(line, "a control character. Delete it.") from None
    except (ReusedAnchorWarning, AssertionError, ValueError, OverflowError) as error:
        # Snakemake cannot read a reused anchor. The rest are a bad %YAML line or \U escape.
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None
    except RecursionError:
        raise InputError(f"{path} is nested over {MAX_DEPTH} deep. Check its brackets.") from None
