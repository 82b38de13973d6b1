import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pooch
import pytest

from hmmdiv.errors import InputError
from hmmdiv.study.stages.download_corpus import download


@pytest.fixture
def serve(tmp_path, monkeypatch):
    """Gives the address and checksum of an archive with one named file, served on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01]).start()

    def archive(name):
        with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as members:
            members.addfile(tarfile.TarInfo(name), io.BytesIO())
        digest = hashlib.sha256((tmp_path / "a.tar.gz").read_bytes()).hexdigest()
        return f"http://127.0.0.1:{server.server_port}/a.tar.gz", digest

    yield archive
    server.shutdown()
    server.server_close()


def test_the_corpus_appears_and_nothing_else_does(tmp_path, serve):
    source = serve("speechocean762/train/text")
    download(*source, tmp_path / "data/corpus")
    found = sorted(str(path.relative_to(tmp_path)) for path in (tmp_path / "data").rglob("*"))
    assert found == ["data/corpus", "data/corpus/train", "data/corpus/train/text"]
    with pytest.raises(InputError, match="is there already"):
        download(*source, tmp_path / "data/corpus")


@pytest.mark.parametrize("fault", ["checksum", "address", "member"])
def test_a_failed_download_leaves_nothing(tmp_path, serve, fault):
    url, digest = serve("../outside" if fault == "member" else "speechocean762/text")
    url, digest = url + "x" * (fault == "address"), "0" * 64 if fault == "checksum" else digest
    with pytest.raises(InputError, match=r"set corpus\.path"):
        download(url, digest, tmp_path / "data/corpus")
    assert not any((tmp_path / "data").iterdir())


def test_tarfiles_filters_are_not_needed(tmp_path, serve, monkeypatch):
    for name in ("extract", "extractall"):  # Before Python 3.11.4 they take no filter.
        monkeypatch.delattr(tarfile.TarFile, name)
    download(*serve("speechocean762/text"), tmp_path / "corpus")
    assert (tmp_path / "corpus/text").is_file()


@pytest.mark.parametrize("when", ["before", "during"])
@pytest.mark.parametrize("kind", ["file", "folder", "link"])
def test_what_the_user_has_put_there_is_kept(tmp_path, serve, monkeypatch, kind, when):
    path, retrieve = tmp_path / "data/corpus", pooch.retrieve
    mine = path / "notes" if kind == "folder" else path

    def plant():
        mine.parent.mkdir(parents=True, exist_ok=True)
        mine.symlink_to("unmounted") if kind == "link" else mine.write_text("mine")

    if when == "before":
        plant()
    else:
        monkeypatch.setattr(pooch, "retrieve", lambda *a, **k: (plant(), retrieve(*a, **k))[1])
    with pytest.raises(InputError, match=r"set corpus\.path"):
        download(*serve("speechocean762/notes"), path)
    assert mine.is_symlink() if kind == "link" else mine.read_text() == "mine"
    assert [*path.parent.iterdir()] == [path]
