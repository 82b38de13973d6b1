"""Downloads speechocean762."""

import sys
import tarfile
import tempfile
from pathlib import Path

import pooch

from hmmdiv.errors import InputError

URL = "https://www.openslr.org/resources/101/speechocean762.tar.gz"
SHA256 = "876c34b828c2ebcc35ba2ff1ba5947d50e6b0162fc4a4af91db0942422b3bdd5"
TOP_FOLDER = "speechocean762"


def run(path: Path) -> None:
    """Put the corpus at `path`, whole or not at all."""
    download(URL, SHA256, path)


def download(url: str, sha256: str, path: Path) -> None:
    """Fetch, verify and unpack an archive beside `path`, then move its top folder there."""
    if path.exists() and any(path.iterdir()):
        raise InputError(f"{path} is there already. Remove it to download the corpus again.")
    path.parent.mkdir(parents=True, exist_ok=True)
    print(f"Downloading {url} to {path}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as scratch:
        try:
            archive = pooch.retrieve(url, f"sha256:{sha256}", "archive", scratch, progressbar=True)
            with tarfile.open(archive) as members:
                members.extractall(scratch, filter="data")
            Path(scratch, TOP_FOLDER).replace(path)
        except (OSError, ValueError, tarfile.TarError) as error:
            raise InputError(
                f"{url} could not be downloaded and unpacked: {error}\nTry again, or unpack a "
                "copy yourself and set corpus.path to its folder."
            ) from None
