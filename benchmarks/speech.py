"""A study's utterances with their frames, and longer and shorter ones made from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from benchmarks.workflow import FEATURES, Study
from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import Split, Utterance, Word, read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.recipe import TrainingSettings
from hmmdiv.symbols import NON_SPEECH

FRAME_RATE = 100
ITERATIONS = TrainingSettings().iterations


class Clip(NamedTuple):
    """An utterance and its frames."""

    utterance: Utterance
    frames: Float32Array


def read_clips(study: Study, split: Split, seconds: float = np.inf) -> list[Clip]:
    """One side of the study's typical group, up to so many seconds."""
    store = FeatureStore(study.results.features(FEATURES), FEATURES)
    clips = []
    for utterance in read_manifest(study.results.utterances, study.typical_cell().group):
        if utterance.split == split and seconds > 0:
            clips.append(Clip(utterance, store.read([utterance.name])))
            seconds -= utterance.seconds
    return clips


def speech_of(clips: Sequence[Clip]) -> Dataset:
    """The clips as the engine takes them."""
    frames = FramesInMemory({clip.utterance.name: clip.frames for clip in clips})
    return Dataset([clip.utterance for clip in clips], frames)


def joined(clips: Sequence[Clip]) -> Clip:
    """One recording of them all, with one transcript."""
    frames = np.concatenate([clip.frames for clip in clips])
    words = [word for clip in clips for word in clip.utterance.words]
    return Clip(replace(clips[0].utterance, words=words, seconds=len(frames) / FRAME_RATE), frames)


def lengthened(clips: Sequence[Clip], seconds: float) -> Iterator[Clip]:
    """Neighbours joined until each recording has at least so many seconds."""
    run: list[Clip] = []
    for clip in clips:
        run.append(clip)
        if sum(len(each.frames) for each in run) >= seconds * FRAME_RATE:
            yield joined(run)
            run = []


def shortened(clips: Sequence[Clip], seconds: float, models: ModelSet) -> Iterator[Clip]:
    """Pieces of equal length that hold speech, transcribed by forced alignment."""
    aligner, length = Aligner(models), round(seconds * FRAME_RATE)
    for utterance, frames in clips:
        alignment = aligner.align(frames, utterance.words)
        assert alignment is not None
        spoken = [segment for segment in alignment.segments if segment.name not in NON_SPEECH]
        for start in range(0, len(frames) - length + 1, length):
            if phones := [s.name for s in spoken if 0 <= (s.start + s.end) / 2 - start < length]:
                name, words = f"{utterance.name}_{start}", [Word("piece", [" ".join(phones)])]
                piece = replace(utterance, name=name, words=words, seconds=seconds)
                yield Clip(piece, frames[start : start + length])
