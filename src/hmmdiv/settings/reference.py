"""The reference page and the workflow's schema, both made from the settings classes.

`python -m hmmdiv.settings.reference`, run at the root of a checkout, rewrites them.
"""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from hmmdiv.files.whole import write_text
from hmmdiv.settings import yaml_file
from hmmdiv.settings.keys import section_in
from hmmdiv.settings.study import Study

PAGE = Path("docs/config.md")
SCHEMA = Path("workflow/schemas/config.schema.yaml")

_GENERATED = "Written by `python -m hmmdiv.settings.reference` from src/hmmdiv/settings."
_INTRODUCTION = f"""\
<!-- {_GENERATED} -->
# Settings

A study is one or more YAML files. Only `corpus` is required.

```yaml
output: results/my-study
corpus: {{format: table, path: recordings.csv}}
groups: [6, 7, 8-10, 11-15, 18+]
recipes:
  - name: default
  - {{name: five-states, model: {{states: 5}}}}
```

- Relative paths start at the working directory.
- A later file overrides an earlier one key by key, and a list replaces a list.
- Values stay as typed: `NO`, `007` and `6:03` are text where text is wanted, and `1e-2` is a
  number where a number is. `null`, `~` or nothing means no value.
- An unknown or repeated key is an error.
- A file may be up to {yaml_file.MAX_BYTES // 1024} KiB, {yaml_file.MAX_DEPTH} levels deep, and \
hold {yaml_file.MAX_VALUES:,} values.
"""
_KINDS = {
    "integer": "whole number",
    "number": "number",
    "string": "text",
    "boolean": "true or false",
}
_BOUNDS = {
    "minimum": "at least",
    "exclusiveMinimum": "over",
    "maximum": "at most",
    "exclusiveMaximum": "under",
}


def schema() -> str:
    """A config file's JSON Schema, as YAML."""
    document = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    document |= _as_typed(Study.model_json_schema())
    return f"# {_GENERATED}\n" + yaml.safe_dump(
        document, sort_keys=False, allow_unicode=True, width=100
    )


def page() -> str:
    """Every key with its type, range, default and description, as Markdown."""
    return "\n".join([_INTRODUCTION, *_tables(Study, ())])


def _as_typed(node: Any) -> Any:
    """Text may be typed as a number (`groups: [6, 7]`), which pydantic's schema does not say."""
    if isinstance(node, list):
        return [_as_typed(item) for item in node]
    if not isinstance(node, dict):
        return node
    widened = {"type": ["string", "number"]} if node.get("type") == "string" else {}
    return {key: _as_typed(value) for key, value in node.items()} | widened


def _tables(section: type[BaseModel], key: tuple[str, ...]) -> Iterator[str]:
    document = section.model_json_schema()
    lines = ["| key | takes | default | meaning |", "|---|---|---|---|"]
    inner_sections = {}
    # A class lists the fields of its last base first, so the required ones are moved up.
    for name, field in sorted(section.model_fields.items(), key=lambda f: not f[1].is_required()):
        inner, entry = section_in(field.annotation), document["properties"][name]
        if inner and entry.get("type") != "array":
            inner_sections[name] = inner
        if inner is not field.annotation:
            cells = (f"`{name}`", _takes(entry), _default(field), field.description or "")
            lines.append("| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |")
    if key:
        summary = inspect.cleandoc(section.__doc__ or "")
        yield f"## {'.'.join(key)}\n\n{summary}\n"
    else:
        yield "## Top level\n"
    yield "\n".join(lines) + "\n"
    for name, inner in inner_sections.items():
        yield from _tables(inner, (*key, name))


def _takes(entry: dict[str, Any]) -> str:
    """A schema's type and range, in words."""
    if "anyOf" in entry:
        kinds = [_takes(choice) for choice in entry["anyOf"] if choice.get("type") != "null"]
        # Any text may be typed as a number, so that goes without saying.
        return " or ".join(kind for kind in kinds if not (kind == "number" and "text" in kinds))
    if "enum" in entry or "const" in entry:
        return ", ".join(f"`{choice}`" for choice in entry.get("enum") or [entry["const"]])
    if "$ref" in entry:
        return "settings"
    if entry["type"] == "array":
        most = f" (up to {entry['maxItems']} entries)" if "maxItems" in entry else ""
        return f"list of {_takes(entry['items'])}{most}"
    if entry["type"] == "object":
        return f"mapping to {_takes(entry['additionalProperties'])}"
    if "minimum" in entry and "maximum" in entry:
        return f"{_KINDS[entry['type']]}, {entry['minimum']} to {entry['maximum']}"
    bounds = (f"{words} {entry[bound]}" for bound, words in _BOUNDS.items() if bound in entry)
    return ", ".join([_KINDS[entry["type"]], *bounds])


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = field.get_default(call_default_factory=True)
    if value in (None, [], {}):
        return "none"
    in_list = yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=1000)
    return f"`{in_list.strip()[1:-1]}`"


if __name__ == "__main__":
    write_text(PAGE, page())
    write_text(SCHEMA, schema())
