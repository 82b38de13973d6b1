"""Speech aligned with its transcripts, and its stretches between silences."""

from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.align import Aligner, Alignment
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH


class Aligned(NamedTuple):
    """An utterance and the best path through its transcript."""

    name: str
    alignment: Alignment


def align_all(models: ModelSet, dataset: Dataset) -> Iterator[Aligned]:
    """Yield each utterance's alignment, unless it is too short or needs a missing model."""
    aligner = Aligner(models)

    def align(utterance: Utterance, frames: Float32Array) -> Alignment | None:
        words = [
            word._replace(
                pronunciations=[
                    way for way in word.pronunciations if all(p in models for p in way.split())
                ]
            )
            for word in utterance.words
        ]
        return aligner.align(frames, words) if all(w.pronunciations for w in words) else None

    def align_batch(batch: Batch, frames: Float32Array) -> list[Aligned]:
        return [
            Aligned(utterance.name, alignment)
            for utterance, (a, b) in zip(batch.utterances, pairwise(batch.first_frame), strict=True)
            if (alignment := align(utterance, frames[a:b]))
        ]

    for found in dataset.map(align_batch):
        yield from found


def stretches(alignment: Alignment) -> Iterator[slice]:
    """Yield the frames of each run of phones that no silence, pause or garbage interrupts."""
    for silent, run in groupby(alignment.segments, lambda segment: segment.name in NON_SPEECH):
        if not silent:
            segments = list(run)
            yield slice(segments[0].start, segments[-1].end)
