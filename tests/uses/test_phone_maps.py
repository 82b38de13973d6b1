import pytest
import voices
from typer.testing import CliRunner

import hmmdiv
from hmmdiv.cli import app
from hmmdiv.corpus.phone_map import load_phone_map


@pytest.fixture(scope="module")
def sets():
    """The same phones under two languages' names."""
    models = voices.plain_models().measured()
    return dict(models), {f"{name}2": hmm for name, hmm in models.items()}


@pytest.mark.parametrize("count", [1, 3])
def test_what_nearest_prints_is_a_phone_map(sets, count, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, models in zip(("a.npz", "b.npz"), sets, strict=True):
        hmmdiv.save_models(models, name)
    printed = CliRunner().invoke(app, ["compare", "a.npz", "b.npz", "--nearest", str(count)]).stdout
    (tmp_path / "map.tsv").write_text(printed)
    hmmdiv.nearest_phones(*sets, count=count).to_csv("map.csv")
    for name in ("map.tsv", "map.csv"):
        assert load_phone_map(tmp_path / name) == {phone: f"{phone}2" for phone in sets[0]}


def test_a_phones_copy_is_the_first_to_be_merged(sets):
    models, _ = sets
    phone = min(models)
    assert hmmdiv.merge_phones(models | {"~copy": models[phone]}, 1) == {"~copy": phone}
