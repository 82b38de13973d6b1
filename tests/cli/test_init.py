import re

import pytest

from hmmdiv.cli.init import init
from hmmdiv.errors import InputError
from hmmdiv.settings.load import load_study


def test_the_config_is_valid_as_written_and_with_every_line_in_use(tmp_path):
    path = tmp_path / "study.yaml"
    init(path)
    assert load_study([path]).corpus.format == "table"
    path.write_text(re.sub(r"(?m)^( *)# (?=\w+:)", r"\1", path.read_text()))
    study = load_study([path])
    assert (study.corpus.tier, study.folds, len(study.recipes)) == ("child", 5, 2)


def test_an_existing_file_is_never_replaced(tmp_path):
    (tmp_path / "study.yaml").write_text("mine")
    with pytest.raises(InputError, match="is there already"):
        init(tmp_path / "study.yaml")
    assert (tmp_path / "study.yaml").read_text() == "mine"
