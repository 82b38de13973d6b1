"""Model files with the search weights that belong to them."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import read_rows
from hmmdiv.interchange import load
from hmmdiv.model import storage
from hmmdiv.model.hmm import Hmm
from hmmdiv.model.model_set import ModelSet, SearchWeights
from hmmdiv.settings.recipe import RecognitionSettings

_RECORDED = ("bigram", *SearchWeights._fields)


def load_models(path: Path | str, phones: Path | str | None = None) -> ModelSet:
    """Read hmmdiv's .npz file, or HTK's or Kaldi's text models, as a mapping from name to `Hmm`.

    `phones` is a Kaldi model's phones.txt, by default the one beside it.
    """
    models = load.load_models(path, phones)
    if models.search is None and models.bigram is not None:
        # This takes out any `..`. Following links would leave a study whose recipes/ is one.
        return _with_recorded_search(models, Path(os.path.abspath(path)))  # noqa: PTH100
    return models


def save_models(models: Mapping[str, Hmm], path: Path | str) -> None:
    """Write models as hmmdiv's .npz file, whole or not at all, with all that they record."""
    storage.save_models(ModelSet.of(models), Path(path))


def _with_recorded_search(models: ModelSet, path: Path) -> ModelSet:
    """hmmdiv 0.1.0 kept the search in recipes/RECIPE/GROUP[/fold-K]/bigram.tsv, beside models/."""
    record = path.parent.with_name("bigram.tsv") if path.parent.name == "models" else None
    rows = list(read_rows(record)) if record and record.is_file() else []
    if not rows or not rows[0].keys() >= set(_RECORDED):
        return models
    try:
        settings = RecognitionSettings.model_validate({key: rows[0][key] for key in _RECORDED})
    except ValueError:
        raise InputError(f"{record} is damaged. Delete it, or run the study again.") from None
    search = SearchWeights(*settings.weights)
    if settings.bigram == "group":
        return replace(models, search=search)

    from hmmdiv.inference.bigram import chosen_bigram

    training = training_utterances_of(path) if settings.bigram == "shared" else []
    if training is None:
        return models
    return replace(models, search=search, bigram=chosen_bigram(models, settings, training))


def training_utterances_of(path: Path) -> list[Utterance] | None:
    """Those of every group in the model file's fold, or None if it lies in no whole study."""
    path = Path(os.path.abspath(path))  # noqa: PTH100
    for root, in_fold in zip(path.parents[4:6], (False, True), strict=False):
        manifest = root / "corpus" / "utterances.tsv"
        if manifest.is_file() and (not in_fold or re.fullmatch(r"fold-\d+", path.parents[1].name)):
            fold = int(path.parents[1].name.removeprefix("fold-")) if in_fold else None
            utterances = read_manifest(manifest)
            trained = {u.group for u in utterances if u.split == "train"}  # not the test-only ones
            return [u for u in utterances if u.group in trained and u.split_in(fold) == "train"]
    return None
