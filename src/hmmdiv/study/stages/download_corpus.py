"""Downloads speechocean762."""

import shutil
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
    if path.exists() or path.is_symlink():
        raise InputError(
            f"{path} is there already, and is left as it is. Move it away to download the corpus, "
            "or set corpus.path to a copy."
        )
    print(f"Downloading {url} to {path}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=path.parent) as scratch:
            archive = pooch.retrieve(url, f"sha256:{sha256}", "archive", scratch, progressbar=True)
            _unpack(archive, Path(scratch))
            # A folder cannot be renamed over a file, a link or a folder that holds anything, so
            # whatever has appeared at `path` in the meantime is safe.
            Path(scratch, TOP_FOLDER).rename(path)
    except (OSError, ValueError, tarfile.TarError) as error:
        raise InputError(
            f"{url} could not be downloaded and unpacked: {error}\nTry again, or unpack a "
            "copy yourself and set corpus.path to its folder."
        ) from None


def _unpack(archive: str, folder: Path) -> None:
    """Write an archive's files inside a folder. tarfile's own filter needs Python 3.11.4."""
    with tarfile.open(archive) as members:
        for member in members:
            name = Path(member.name)
            if name.is_absolute() or ".." in name.parts or not (member.isfile() or member.isdir()):
                raise ValueError(f"{member.name} is not a plain file inside the archive")
            if content := members.extractfile(member):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                with (folder / name).open("wb") as file:
                    shutil.copyfileobj(content, file)
