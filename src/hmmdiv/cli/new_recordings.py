"""Recordings from outside any study, as the frames that a stored model expects."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import MAX_SECONDS, Utterance
from hmmdiv.corpus.readers.folder import AUDIO_SUFFIXES
from hmmdiv.corpus.recordings import Unusable, probe
from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio
from hmmdiv.features.cepstra import mfcc
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.interchange.load import load_models
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.features import FeatureSettings


class Recording(NamedTuple):
    """A whole file."""

    path: Path
    seconds: float
    frames: Float32Array


def listening_models(path: Path) -> ModelSet:
    """A model set that says how to compute its features."""
    models = load_models(path)
    if models.features is None or models.bigram is None:
        raise InputError(
            f"{path} does not record how its features were made. Give a model that hmmdiv "
            "trained, such as recipes/default/GROUP/models/16.npz."
        )
    return models


def audio_files(given: Sequence[Path]) -> list[Path]:
    """The given files, and every recording under the given folders, each once."""
    files: list[Path] = []
    for path in given:
        if not path.exists():
            raise InputError(f"{path} does not exist. Name a recording, or a folder of them.")
        if not path.is_dir():
            files.append(path)
            continue
        inside = (f for f in path.rglob("[!.]*") if f.suffix[1:].lower() in AUDIO_SUFFIXES)
        if not (found := sorted(inside)):
            raise InputError(f"{path} holds no recordings. Name a folder of audio, or the files.")
        files += found
    return list(dict.fromkeys(files))


def hear(
    models: ModelSet, files: Sequence[Path], channel: int | None, faults: list[str]
) -> Iterator[Recording]:
    """Each readable file. The others are explained in `faults`.

    Where the models adapt to speakers, the files of one folder are taken to be one speaker's.
    """
    assert models.features is not None
    if not models.needs_adapting:
        yield from _read(files, models.features, channel, faults)
        return
    from hmmdiv.adaptation.speakers import adapted

    folders = defaultdict(list)
    for path in files:
        folders[path.parent].append(path)
    for paths in folders.values():
        own = {str(r.path): r for r in _read(paths, models.features, channel, faults)}
        utterances = [
            Utterance(name, "", "", "test", name, r.seconds, []) for name, r in own.items()
        ]
        stored = FramesInMemory({name: recording.frames for name, recording in own.items()})
        source = adapted(models, Dataset(utterances, stored)).source
        yield from (r._replace(frames=source.read([name])) for name, r in own.items())


def _read(
    files: Sequence[Path], settings: FeatureSettings, channel: int | None, faults: list[str]
) -> Iterator[Recording]:
    options = settings.model_dump(include={"convention", "sample_rate", "deltas"})
    for path in files:
        try:
            if probe(str(path)).seconds > MAX_SECONDS:
                raise InputError(
                    f"{path} is over {MAX_SECONDS // 60} minutes long. Cut it into parts."
                )
            samples, rate = read_audio(path, channel=channel)
        except (InputError, Unusable) as error:
            faults.append(error.args[-1])
            continue
        if not len(frames := mfcc(samples, rate, **options)):
            faults.append(f"{path} is shorter than one frame. Remove it.")
        else:
            yield Recording(path, len(samples) / rate, frames)


def report_faults(faults: Sequence[str], total: int) -> None:
    """End with an error that explains each recording that was left out."""
    if faults:
        raise InputError(
            "\n".join([f"{len(faults)} of {total} recordings were left out.", *faults])
        )
