import re
from pathlib import Path

import jsonschema
import pytest
import yaml

from hmmdiv.settings import reference
from hmmdiv.settings.keys import known_keys
from hmmdiv.settings.load import parse_study
from hmmdiv.settings.study import Study

ROOT = Path(__file__).parents[2]
EXAMPLE = yaml.safe_load(re.search(r"```yaml(.*?)```", reference.page(), re.DOTALL)[1])


def test_the_committed_page_and_schema_are_those_of_the_settings():
    remedy = "Run: python -m hmmdiv.settings.reference"
    assert (ROOT / reference.PAGE).read_text(encoding="utf-8") == reference.page(), remedy
    assert (ROOT / reference.SCHEMA).read_text(encoding="utf-8") == reference.schema(), remedy


def test_every_key_has_a_described_row_under_its_heading():
    tables = dict(re.findall(r"^## (.*)\n([^#]*)", reference.page(), re.MULTILINE))
    for *parents, name in known_keys(Study):
        if parents[:1] != ["recipes"] and ".".join([*parents, name]) not in tables:
            table = tables[".".join(parents) or "Top level"]
            assert re.search(rf"^\| `{name}` \| .+ \| .+ \| .+\. \|$", table, re.MULTILINE), name
    assert "| `states` | whole number, 1 to 12 | `3` |" in tables["model"]


def test_the_pages_example_passes_the_settings_and_the_schema():
    assert parse_study(EXAMPLE).recipes[1].model.states == 5
    jsonschema.validate(EXAMPLE, yaml.safe_load(reference.schema()))


@pytest.mark.parametrize("wrong", [{"modle": {}}, {"model": {"states": 0}}, {"corpus": {}}])
def test_the_schema_refuses_what_the_settings_do(wrong):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(EXAMPLE | wrong, yaml.safe_load(reference.schema()))
