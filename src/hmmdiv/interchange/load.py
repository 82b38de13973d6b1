"""Models from any file that hmmdiv reads."""

import re
import shlex
from pathlib import Path

from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text
from hmmdiv.interchange.htk_models import parse_htk_models
from hmmdiv.interchange.kaldi_models import parse_kaldi_models
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models

_CONVERSIONS = {
    rb"\0B": ("a binary Kaldi model", "gmm-copy --binary=false {} final.txt"),
    rb"~o\s*:": ("a binary HTK model", "HHEd -H {} -w text.mmf /dev/null HMMLIST"),
    rb"\x1f\x8b": ("compressed", "gzip -dc {} > models.txt"),
}
_RECORDINGS = (b"RIFF", b"fLaC", b"OggS", b"ID3", b"NIST_1A", b"FORM")


def load_models(path: Path | str, phones: Path | str | None = None) -> ModelSet:
    """Read hmmdiv's .npz file, or HTK's or Kaldi's text models, as a mapping from name to `Hmm`.

    `phones` is a Kaldi model's phones.txt, by default the one beside it.
    """
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give a model file, such as models/16.npz.")
    with path.open("rb") as stream:
        head = stream.read(16)
    if head.startswith(b"PK") or path.suffix == ".npz":
        return read_models(path)
    if head.startswith(_RECORDINGS):
        raise InputError(f"{path} is a recording. Give a model file first, such as models/16.npz.")
    for signature, (kind, command) in _CONVERSIONS.items():
        if re.match(signature, head):
            conversion = command.format(shlex.quote(str(path)))
            raise InputError(f"{path} is {kind}. Convert it to text with: {conversion}")
    content = read_text(path).encode()
    if re.match(rb"\s*<TransitionModel>", content):
        return parse_kaldi_models(path, content, Path(phones or path.with_name("phones.txt")))
    return parse_htk_models(path, content)
