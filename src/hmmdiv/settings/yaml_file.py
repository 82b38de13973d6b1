"""One YAML file, read so that every value stays as it was typed and keeps its line.

YAML 1.1 would make `NO` false, `010` eight and `6:03` 363, yet leave `1e-2` text. Here a value
is a number only if it prints back as typed. The rest is text, until the setting's type decides.
"""

import re
from pathlib import Path
from typing import Any

import yaml

from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text
from hmmdiv.settings.keys import Key

MAX_BYTES = 256 * 1024
MAX_DEPTH = 20
MAX_VALUES = 50_000
"""With every alias written out."""

_NOTHING = ("", "~", "null")
_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]+)?")
_LAYOUT = re.compile(r"^[- \xa0]*(\w+:[ \xa0]*)?", re.MULTILINE)
_UNTAGGED = {f"tag:yaml.org,2002:{kind}" for kind in ("str", "seq", "map")}


def read_yaml(path: Path) -> tuple[dict[str, Any], dict[Key, str]]:
    """A file's mapping, and the place ("FILE, line N") of each key and list entry in it."""
    root = _parse(path)
    reader = _Reader(path)
    if root is None:
        return {}, {}
    if not isinstance(root, yaml.MappingNode):
        raise reader.fault(root, "expected settings. Write `key: value`, a space after the colon.")
    return reader.value(root, (), 0), reader.places


def _parse(path: Path) -> yaml.Node | None:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                f"{path} is over {MAX_BYTES // 1024} KiB, too large for a config file. "
                "Give the study's YAML file."
            )
        text = read_text(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the study's YAML file.") from None
    # Text pasted from a web page is laid out with no-break spaces, which YAML takes for letters.
    text = _LAYOUT.sub(lambda layout: layout[0].replace("\xa0", " "), text)
    try:
        return yaml.compose(text, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_fault(path, error)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{path}, line {line}: a control character. Delete it.") from None
    except RecursionError:
        raise InputError(f"{path} is nested over {MAX_DEPTH} deep. Check its brackets.") from None


def _syntax_fault(path: Path, error: yaml.MarkedYAMLError) -> str:
    problem = str(error.problem)
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    if error.context:
        start = f" from line {error.context_mark.line + 1}" if error.context_mark else ""
        problem = f"{error.context}{start}, {problem}"
    if r"character '\t'" in problem:
        remedy = "Use spaces, not tabs."
    elif "escape" in problem:
        remedy = "Put text with backslashes in single quotes."
    elif "another document" in problem:
        remedy = "Delete the `---` line, or split the file in two."
    else:
        remedy = (
            "Check the indentation, the brackets and the space after each colon, and quote text "
            "that starts with a symbol."
        )
    return f"{path}, line {line}: not valid YAML ({problem}). {remedy}"


class _Reader:
    """Turns one file's nodes into plain values."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.places: dict[Key, str] = {}
        self.values = 0

    def place(self, node: yaml.Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"

    def fault(self, node: yaml.Node, message: str) -> InputError:
        return InputError(f"{self.place(node)}: {message}")

    def value(self, node: yaml.Node, key: Key, depth: int) -> Any:
        self.values += 1
        if depth > MAX_DEPTH:
            raise self.fault(node, f"nested over {MAX_DEPTH} deep. Check brackets and aliases.")
        if self.values > MAX_VALUES:
            raise self.fault(node, f"the file has over {MAX_VALUES:,} values. Use fewer aliases.")
        self._refuse_tag(node)
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, key, depth + 1)
        if isinstance(node, yaml.ScalarNode):
            return self._scalar(node)
        self.places |= {(*key, index): self.place(item) for index, item in enumerate(node.value)}
        return [self.value(item, (*key, index), depth + 1) for index, item in enumerate(node.value)]

    def _mapping(self, node: yaml.MappingNode, key: Key, depth: int) -> dict[str, Any]:
        lines: dict[str, int] = {}
        for name, _ in node.value:
            self._refuse_tag(name)
            if not isinstance(name, yaml.ScalarNode):
                raise self.fault(name, "a key is not plain text. Quote it, or remove the brackets.")
            if name.value in lines:
                raise self.fault(
                    name, f'"{name.value}" is already given on line {lines[name.value]}. Keep one.'
                )
            lines[name.value] = name.start_mark.line + 1
        mapping: dict[str, Any] = {}
        # A mapping's own keys win over those that `<<` brings in, wherever it stands.
        for name, item in sorted(node.value, key=lambda pair: not _is_merge(pair[0])):
            if _is_merge(name):
                mapping |= self._merged(item, key, depth)
            else:
                self.places[*key, name.value] = self.place(name)
                mapping[name.value] = self.value(item, (*key, name.value), depth)
        return mapping

    def _merged(self, node: yaml.Node, key: Key, depth: int) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        for source in reversed(node.value) if isinstance(node, yaml.SequenceNode) else [node]:
            if not isinstance(source, yaml.MappingNode):
                raise self.fault(node, "`<<` takes settings. Give it the alias of a section.")
            mapping |= self.value(source, key, depth)
        return mapping

    def _scalar(self, node: yaml.ScalarNode) -> str | int | float | None:
        text: str = node.value
        if node.style == '"' and re.search(r"\S", text) and re.search(r"[\0-\x1f]", text):
            raise self.fault(
                node, "in double quotes a backslash makes a control character. Use single quotes."
            )
        if node.style:
            return text
        if match := _NUMBER.fullmatch(text):
            number = float(text) if match[1] else int(text)
            return number if str(number) == text else text
        return None if text in _NOTHING else text

    def _refuse_tag(self, node: yaml.Node) -> None:
        if node.tag not in _UNTAGGED:
            raise self.fault(node, 'YAML reads "!" as the start of a tag. Put the text in quotes.')


def _is_merge(name: yaml.ScalarNode) -> bool:
    return name.value == "<<" and not name.style
