import functools
import hashlib
import shutil
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from hmmdiv.study.stages import download_corpus
from workflow import runs

CONFIG = ["--configfile", runs.ROOT / "config" / "speechocean762.yaml"]
MANIFEST = "results/speechocean762/corpus/utterances.tsv"


def write_speechocean(folder, corpus):
    """The corpus's layout, with a training and a test speaker in each of the config's groups."""
    (folder / "WAVE").mkdir(parents=True)
    recordings, phones = sorted(corpus.rglob("*.wav")), []
    for side in ("train", "test"):
        names = {f"{side}{age}": age for age in (6, 7, 9, 12, 20)}
        for name in names:
            shutil.copy(recordings.pop(), folder / "WAVE" / f"{name}.WAV")
            phones.append(f"{name}.0\tHH_B AY0_E\n")
        (folder / side).mkdir()
        lines = {"wav.scp": "WAVE/{0}.WAV", "utt2spk": "{0}", "spk2age": "{1}", "text": "HI"}
        for file, line in lines.items():
            text = "".join(f"{name}\t{line.format(name, age)}\n" for name, age in names.items())
            (folder / side / file).write_text(text)
    (folder / "resource").mkdir()
    (folder / "resource" / "text-phone").write_text("".join(phones))


@pytest.fixture
def mirror(tmp_path, corpus):
    """The environment of a copy of hmmdiv that downloads from this test, and the requests made."""
    write_speechocean(tmp_path / "served" / "speechocean762", corpus)
    archive = Path(shutil.make_archive(tmp_path / "archive", "gztar", tmp_path / "served"))
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    server = HTTPServer(("127.0.0.1", 0), functools.partial(Handler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    lines = 'URL = "{}"\nSHA256 = "{}"'
    environment = runs.edited_package(
        tmp_path,
        "study/stages/download_corpus.py",
        lines.format(download_corpus.URL, download_corpus.SHA256),
        lines.format(
            f"http://127.0.0.1:{server.server_port}/{archive.name}",
            hashlib.sha256(archive.read_bytes()).hexdigest(),
        ),
    )
    yield environment | {"no_proxy": "127.0.0.1"}, requests
    server.shutdown()
    server.server_close()


def read_corpus(folder, environment, *options):
    arguments = (MANIFEST, *options, "--cores", 1, *CONFIG)
    return runs.run(runs.SNAKEMAKE, folder, *arguments, environment=environment)


@pytest.mark.slow
def test_a_missing_corpus_is_downloaded_once(mirror, tmp_path):
    environment, requests = mirror
    read_corpus(tmp_path, environment, "--dry-run")
    assert not requests
    assert not (tmp_path / "data").exists()
    assert not (tmp_path / "results").exists()
    read_corpus(tmp_path, environment)
    assert len((tmp_path / MANIFEST).read_text().splitlines()) == 11
    assert "Nothing to be done" in read_corpus(tmp_path, environment)
    read_corpus(tmp_path, environment, "--forceall")
    assert len(requests) == 1


def test_a_users_own_copy_is_used_and_never_deleted(mirror, tmp_path, corpus):
    environment, requests = mirror
    write_speechocean(tmp_path / "data" / "speechocean762", corpus)
    before = runs.times(tmp_path / "data")
    read_corpus(tmp_path, environment, "--forceall")
    assert (tmp_path / MANIFEST).exists()
    read_corpus(tmp_path, environment, "--delete-all-output")
    assert not (tmp_path / MANIFEST).exists()
    assert runs.times(tmp_path / "data") == before
    assert not requests
