import hashlib
import io
import tarfile
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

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
