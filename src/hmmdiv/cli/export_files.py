"""A model set, with its study's features and hypotheses if it has a study, in HTK's formats."""

import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path

from hmmdiv.adaptation.speakers import adapted
from hmmdiv.cli.origin import Origin, origin_of
from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.errors import InputError
from hmmdiv.features.store import FeatureStore
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.files.whole import write_text
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.loop import phone_loop
from hmmdiv.interchange import htk_recogniser
from hmmdiv.interchange.feature_kinds import is_trimmed, parameter_kind
from hmmdiv.interchange.htk_features import write_features
from hmmdiv.interchange.scoring_files import write_mlf, write_trn
from hmmdiv.model.model_set import Bigram, ModelSet, SearchWeights
from hmmdiv.recognizer.loading import load_models
from hmmdiv.settings.recipe import USUAL_WEIGHTS

_TRIMMED = """\
# These models were trained on frames near speech, less the speech's mean. The exported features
# are such frames, so times in them are not the recordings'. HCopy's features keep all silence:
# for models that match those, train with features.trim_silence: false."""


def export(path: Path, folder: Path, phones: Path | None, *, features: bool) -> list[str]:
    """Write all the files into a new folder, or none. Returns commands to run there, and notes."""
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder. Name a new one.")
    models = load_models(path, phones)
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as partial:
        commands = list(_write(Path(partial), models, origin_of(path), features))
        for entry in list(Path(partial).iterdir()):
            entry.rename(folder / entry.name)
    return commands


def _write(folder: Path, models: ModelSet, origin: Origin | None, features: bool) -> Iterator[str]:
    htk_recogniser.write_models(folder / "models.mmf", models)
    htk_recogniser.write_list(folder / "models.list", list(models))
    if is_trimmed(models):
        yield _TRIMMED
    if models.bigram is None:
        yield "# These models have no bigram, so there is no network."
        return
    if models.search is None:
        yield "# No finished study holds these models, so -s, -p and the bigram are the defaults."
    yield _write_network(folder, models.bigram, models.search or SearchWeights(**USUAL_WEIGHTS))
    if origin is None:
        return
    utterances = _named(read_manifest(origin.layout.utterances, origin.experiment.group))
    names = {utterance.name: name for name, utterance in utterances.items()}
    write_rows(folder / "names.tsv", ["utterance", "exported"], names.items())
    if features:
        _write_features(folder, models, origin, utterances)
    if origin.is_recognised:
        yield from _write_hypotheses(folder, origin, names)
    else:
        yield "# There are no hypotheses as new as these models. Run the study to the end for them."


def _write_network(folder: Path, bigram: Bigram, settings: SearchWeights) -> str:
    # HVite applies the weight and the penalty itself, so that users can vary them.
    units, log_weights = phone_loop(bigram, 1, 0)
    htk_recogniser.write_dictionary(folder / "dictionary", units)
    htk_recogniser.write_network(folder / "network.slf", units, log_weights)
    return (
        f"HVite -H models.mmf -w network.slf -s {settings.bigram_weight:g} "
        f"-p {settings.insertion_penalty:g} -S test.scp -l '*' -i hvite.mlf dictionary models.list"
    )


def _named(utterances: list[Utterance]) -> dict[str, Utterance]:
    """Names that are safe as files and as HTK's patterns, and from which sclite reads speakers."""
    speakers = dict.fromkeys(utterance.speaker for utterance in utterances)
    numbers = {speaker: number for number, speaker in enumerate(speakers, start=1)}
    return {
        f"s{numbers[utterance.speaker]:03}_u{number:05}": utterance
        for number, utterance in enumerate(utterances, start=1)
    }


def _write_features(
    folder: Path, models: ModelSet, origin: Origin, utterances: Mapping[str, Utterance]
) -> None:
    assert models.features is not None
    store = FeatureStore(origin.layout.features(models.features), models.features)
    source = adapted(models, Dataset(list(utterances.values()), store)).source
    lists: dict[str, list[str]] = {"train": [], "test": []}
    for name, utterance in utterances.items():
        file = f"features/{name}.mfc"
        write_features(folder / file, source.read([utterance.name]), parameter_kind(models))
        lists[utterance.split_in(origin.experiment.fold)].append(f"{file}\n")
    for split, lines in lists.items():
        write_text(folder / f"{split}.scp", "".join(lines))


def _write_hypotheses(folder: Path, origin: Origin, names: Mapping[str, str]) -> list[str]:
    rows = [
        r
        for r in read_rows(origin.experiment.hypotheses)
        if int(r["iteration"]) == origin.iteration
    ]
    if not rows or any(row["utterance"] not in names for row in rows):
        raise InputError(f"{origin.experiment.hypotheses} is out of date. Run the study again.")
    symbols: set[str] = set()
    for column, extension in (("reference", "lab"), ("hypothesis", "rec")):
        phones = {names[row["utterance"]]: row[column].split() for row in rows}
        write_mlf(folder / f"{column}.mlf", phones, extension)
        write_trn(folder / f"{column}.trn", phones)
        symbols.update(*phones.values())
    htk_recogniser.write_list(folder / "scored.list", sorted(symbols))
    return [
        "HResults -I reference.mlf scored.list hypothesis.mlf",
        "sclite -r reference.trn -h hypothesis.trn -i spu_id -s -e utf-8 -o sum stdout",
    ]
