import os
from pathlib import Path

import pytest
from corpora import prepared, rows_of, write_table

from hmmdiv.corpus.overview import fingerprint
from hmmdiv.corpus.sources import Resolver, changed, needs_download, require_present, write_sources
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


@pytest.fixture
def twins(tmp_path):
    """Two corpora with the same names, sizes and times, which differ in one sample."""
    corpora = [write_table(tmp_path / name, rows_of([6, 6])) for name in "ab"]
    for path in (tmp_path / "a").glob("*/*.wav"):
        (tmp_path / "b" / path.relative_to(tmp_path / "a")).write_bytes(path.read_bytes())
    edited = bytearray((tmp_path / "b/s0/u0.wav").read_bytes())
    edited[5000] ^= 1
    (tmp_path / "b/s0/u0.wav").write_bytes(edited)
    for path in tmp_path.rglob("*"):
        os.utime(path, (1e9, 1e9))
    return corpora


def test_corpora_that_differ_in_one_sample_have_different_fingerprints(twins):
    assert len({fingerprint(prepared(corpus)) for corpus in twins}) == 2


@pytest.mark.parametrize("link", ["", "s0", "s0/u0.wav"])
def test_a_link_that_is_pointed_at_other_recordings_is_a_change(tmp_path, twins, link):
    linked, sources = tmp_path / "audio" / link, tmp_path / "sources.tsv"
    linked.parent.mkdir(parents=True, exist_ok=True)
    linked.symlink_to(tmp_path / "a" / link)
    findings = prepared(twins[0] | {"audio": str(tmp_path / "audio")}).findings
    write_sources(sources, findings.sources.items())
    (tmp_path / "audio/new.log").touch()
    assert not changed(sources)
    linked.unlink()
    linked.symlink_to(tmp_path / "b" / link)
    assert changed(sources)


def test_links_are_followed_as_realpath_follows_them(tmp_path):
    (tmp_path / "a/b").mkdir(parents=True)
    (tmp_path / "link").symlink_to("a/b")
    (tmp_path / "a/b/up").symlink_to("..")
    resolve = Resolver()
    for below in ("a/b/x", "link/x", "link/../x", "link/up/b/./x", "a//b/", "none/x"):
        assert resolve(f"{tmp_path}/{below}") == os.path.realpath(f"{tmp_path}/{below}")
