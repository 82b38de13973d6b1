from pathlib import Path

import pytest

from hmmdiv.corpus.sources import needs_download, require_present
from hmmdiv.errors import InputError
from hmmdiv.settings.corpus import CorpusSettings


def test_only_speechocean762_missing_from_its_default_place_is_downloaded(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    default = Path("data/speechocean762")
    for path in (None, "./data/speechocean762/"):
        settings = CorpusSettings(format="speechocean762", path=path)
        assert needs_download(settings) == default
        require_present(settings)
    assert needs_download(CorpusSettings(format="speechocean762", path="elsewhere")) is None
    assert needs_download(CorpusSettings(format="kaldi", path=str(default))) is None
    default.mkdir(parents=True)
    assert needs_download(CorpusSettings(format="speechocean762")) is None


def test_every_missing_file_is_named_with_its_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    settings = CorpusSettings(format="table", path="a.csv", lexicon=["cmudict", "b"], speakers="c")
    with pytest.raises(InputError) as error:
        require_present(settings)
    named = [line.split(" does")[0] for line in str(error.value).splitlines()]
    assert named == ["corpus.path: a.csv", "corpus.speakers: c", "corpus.lexicon: b"]
    with pytest.raises(InputError, match=r"corpus\.path is not set"):
        require_present(CorpusSettings(format="kaldi"))
