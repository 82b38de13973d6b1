"""Models from any file that hmmdiv reads."""

import codecs
from pathlib import Path

from hmmdiv.errors import InputError
from hmmdiv.interchange.htk_models import parse_htk_models
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models


def load_models(path: Path | str) -> ModelSet:
    """Read hmmdiv's .npz file or HTK's text models, as a mapping from name to `Hmm`."""
    path = Path(path)
    if not path.is_file():
        raise InputError(f"{path} is not a file. Give a model file, such as models/16.npz.")
    content = path.read_bytes()
    if content.startswith(b"PK") or path.suffix == ".npz":
        return read_models(path)
    return parse_htk_models(path, content.removeprefix(codecs.BOM_UTF8))
