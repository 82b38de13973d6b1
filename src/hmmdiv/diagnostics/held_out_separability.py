"""Held-out separability: the mean posterior of the right phone, on speech that models never heard.

The speech is aligned with its transcripts. Each segment x of a phone is then scored by the best
path through every phone's model, and with the phones' training frequencies P(q) as priors

    P(q | x) ∝ P(q) p(x | q) ^ SCALE
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array, IntArray
from hmmdiv.corpus.phone_map import fold_words
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import Grammar
from hmmdiv.inference.posteriors import model_names
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH

SCALE = 0.1
"""Frames are far from independent, so unscaled posteriors would nearly all be 0 or 1."""

MEASURED_SECONDS = 360
"""The most speech of one group that is measured at each iteration."""


class PosteriorSums(NamedTuple):
    """Each phone's posterior (column), summed over the segments of each phone (row)."""

    phones: list[str]
    sums: Float64Array

    @property
    def separability(self) -> float | None:
        """The mean posterior of the right phone, or None if there are no segments."""
        return float(self.sums.trace() / self.sums.sum()) if self.sums.any() else None

    def cells(self) -> list[tuple[str, str, float, int]]:
        """Returns each phone that was said, each other, its mean posterior, and the segments."""
        return [
            (phone, other, total / tokens, tokens)
            for phone, row in zip(self.phones, self.sums.tolist(), strict=True)
            if (tokens := round(sum(row)))
            for other, total in zip(self.phones, row, strict=True)
        ]


def segment_posteriors(models: ModelSet, dataset: Dataset) -> PosteriorSums:
    """Returns the posteriors of the phones in a dataset that has the models' features.

    A phone that has no model is taken out of the transcripts. An utterance that is too short for
    its phones adds nothing.
    """
    counts = models.phone_counts or {}
    phones = [name for name in models if name not in NON_SPEECH and counts.get(name)]
    found = PosteriorSums(phones, np.zeros((len(phones), len(phones))))
    if not phones:
        return found
    numbers, log_priors = {p: i for i, p in enumerate(phones)}, np.log([counts[p] for p in phones])
    decoder = Decoder(models, Grammar(phones, np.zeros((len(phones) + 1, len(phones) + 1))))
    aligner = Aligner(models)
    unknown = {name: "" for name in model_names(dataset.utterances) if name not in models}

    def of_batch(batch: Batch, frames: Float32Array) -> tuple[IntArray, Float64Array]:
        said, pieces = [], [frames[:0]]
        for utterance, (a, b) in zip(batch.utterances, pairwise(batch.first_frame), strict=True):
            alignment = aligner.align(frames[a:b], fold_words(utterance.words, unknown))
            for segment in alignment.segments if alignment else ():
                if segment.name in numbers:
                    said.append(numbers[segment.name])
                    pieces.append(frames[a + segment.start : a + segment.end])
        scores = decoder.score_segments(np.concatenate(pieces), np.cumsum([*map(len, pieces)]))
        joint = SCALE * scores.astype(np.float64) + log_priors
        joint = np.exp(joint - joint.max(axis=1, keepdims=True))
        return np.array(said, np.int64), joint / joint.sum(axis=1, keepdims=True)

    for said, posteriors in dataset.map(of_batch):
        np.add.at(found.sums, said, posteriors)
    return found
