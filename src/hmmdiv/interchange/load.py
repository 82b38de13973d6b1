"""Models from any file that hmmdiv reads."""

import re
import shlex
import zipfile
from pathlib import Path

from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text
from hmmdiv.interchange.htk_models import parse_htk_models
from hmmdiv.interchange.kaldi_models import parse_kaldi_models
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models

_HEAD_BYTES = 4096
_GIVE = "Give hmmdiv's .npz file, or HTK's or Kaldi's text models."
_CONVERT = "Convert it to text with: "
_UNPACK = "Unpack it, and give the model file inside: "
# What a file's first bytes show it to be. The first pattern that fits is taken.
_OTHER_FILES = {
    rb"\0B": f"a binary Kaldi model. {_CONVERT}gmm-copy --binary=false FILE final.txt",
    rb"\s*~[a-z][^\0]*:[^\0]*\0": (
        f"a binary HTK model. {_CONVERT}HHEd -H FILE -w text.mmf /dev/null HMMLIST"
    ),
    rb"JBINHMM": (
        "in Julius's binary form, which is not read. Give the HTK text models (hmmdefs) that "
        "mkbinhmm made it from."
    ),
    rb"s3\n": f"part of a CMU Sphinx model, which is not read. {_GIVE}",
    rb".{257}ustar": f"a tar archive. {_UNPACK}tar -xf FILE",
    rb"\x1f\x8b": f"compressed. {_CONVERT}gzip -dc FILE > models.txt",
    rb"BZh\d": f"compressed. {_CONVERT}bzip2 -dc FILE > models.txt",
    rb"\xfd7zXZ": f"compressed. {_CONVERT}xz -dc FILE > models.txt",
    rb"\x80[\x02-\x05]": (
        "a pickle, which is never opened, since that can run code. If it holds hmmlearn's models, "
        "load it yourself and call hmmdiv.from_hmmlearn."
    ),
    rb"RIFF|fLaC|OggS|ID3|NIST_1A|FORM|....ftyp|\x1aE\xdf\xa3": (
        "a recording. Give a model file first, such as models/16.npz."
    ),
    rb"hmmdiv features": f"a store of features. {_GIVE}",
    rb"version https://git-lfs": "a pointer to a file in Git LFS. Fetch that with: git lfs pull",
    # Text has zero bytes only after the byte-order mark of UTF-16 or UTF-32.
    rb"(?!\xff\xfe|(?:\0\0)?\xfe\xff)[^\0]*\0": f"a binary file of an unknown kind. {_GIVE}",
}
_COMPRESSED_TAR = re.compile(r"\.(?:tar\.\w+|t[gbx]z2?)$", re.IGNORECASE)


def load_models(path: Path | str, phones: Path | str | None = None) -> ModelSet:
    """Read hmmdiv's .npz file, or HTK's or Kaldi's text models, as a mapping from name to `Hmm`.

    `phones` is a Kaldi model's phones.txt, by default the one beside it.
    """
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give a model file, such as models/16.npz.")
    try:
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Check its permissions.") from None
    if other := _other_archive(path) if head.startswith(b"PK") else _other_file(path, head):
        raise InputError(f"{path} is {other.replace('FILE', shlex.quote(str(path)))}")
    if head.startswith(b"PK") or path.suffix == ".npz":
        return read_models(path)
    content = read_text(path).encode()
    if re.match(rb"\s*<TransitionModel>", content):
        return parse_kaldi_models(path, content, Path(phones or path.with_name("phones.txt")))
    return parse_htk_models(path, content)


def _other_file(path: Path, head: bytes) -> str | None:
    """What a file is and what to do about it, or None if it may be text models."""
    found = (kind for start, kind in _OTHER_FILES.items() if re.match(start, head, re.DOTALL))
    kind = next(found, None)
    if kind and _COMPRESSED_TAR.search(path.name):
        return f"a tar archive. {_UNPACK}tar -xf FILE"
    return kind


def _other_archive(path: Path) -> str | None:
    """The same for a zip archive, which hmmdiv's own files are too."""
    try:
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, OSError, ValueError):
        return None if path.suffix == ".npz" else "a zip archive that is cut short. Copy it again."
    if "description.npy" in names:
        return None
    if names and all(name.endswith(".npy") for name in names):
        return f"a file of numpy arrays with no description of models. {_GIVE}"
    if any(name.endswith("/data.pkl") for name in names):
        return f"a PyTorch file, which is not read. {_GIVE}"
    return f"a zip archive. {_UNPACK}unzip FILE"
