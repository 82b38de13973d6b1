"""Phone recognition."""

from collections.abc import Iterator
from copy import copy
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array, IntArray
from hmmdiv.inference.chains import side_by_side
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.loop import Grammar
from hmmdiv.kernels import simd
from hmmdiv.kernels.gaussians import IMPOSSIBLE, expand, gaussians_of, score, tile
from hmmdiv.kernels.phone_loop import Loop, Paths, decode, score_segments, search
from hmmdiv.model.model_set import ModelSet

_LANES = simd.VECTOR_BYTES // 4


class Hypothesis(NamedTuple):
    """The best path through one utterance. With no path it is empty, and its score is −inf."""

    names: list[str]
    starts: list[int]
    """The first frame of each model."""
    score: float


class Decoder:
    """Finds the best paths through a grammar, for any number of batches and from any thread."""

    def __init__(self, models: ModelSet, grammar: Grammar) -> None:
        self._units = np.array(grammar.units, dtype=object)
        chains, pdfs = side_by_side(models, grammar.units)
        states, units = pdfs.shape
        with np.errstate(divide="ignore"):
            chains = np.log(chains)
        targets, sources = np.nonzero(np.isfinite(chains[:, :states]).any(axis=2).T)
        # A phone loop ends with three copies of silence, which need scoring only once.
        scored = units
        while scored > 1 and grammar.units[scored - 1] == grammar.units[scored - 2]:
            scored -= 1
        distinct, rows = np.unique(pdfs[:, :scored], axis=0, return_inverse=True)

        self._loop = Loop(
            **_links(grammar),
            exits=_padded(chains[:states, states]),
            first_arc=np.searchsorted(targets, range(states + 1)),
            arc_sources=sources.copy(),
            arc_weights=_padded(chains[sources, targets]),
            columns=rows.ravel() * scored,
            scored=scored,
            own=(np.arange(units + -units % _LANES) < scored).astype(np.float32),
        )
        self._gaussians = gaussians_of(*models.mixtures, np.float32)
        self._tiles = tile(self._gaussians, distinct.ravel())

    def with_weights_of(self, grammar: Grammar) -> "Decoder":
        """Return the decoder of another grammar over the same units, which scores frames alike."""
        other = copy(self)
        other._loop = self._loop._replace(**_links(grammar))
        return other

    def log_likelihoods(self, frames: Float32Array) -> Float32Array:
        """Return each frame's log-likelihood in every state, laid out for `search`."""
        return score(self._tiles, expand(self._gaussians, frames))

    def decode(self, frames: Float32Array, first_frame: IntArray) -> list[Hypothesis]:
        """Recognise utterances whose frames lie end to end; `first_frame` ends with their total."""
        paths = decode(self._loop, self._gaussians, self._tiles, frames, first_frame)
        return self._hypotheses(paths)

    def search(self, log_likelihoods: Float32Array, first_frame: IntArray) -> list[Hypothesis]:
        """Recognise utterances whose frames have been scored already."""
        return self._hypotheses(search(self._loop, log_likelihoods, first_frame))

    def _hypotheses(self, paths: Paths) -> list[Hypothesis]:
        return [
            Hypothesis(self._units[paths.units[a:b]].tolist(), paths.starts[a:b].tolist(), total)
            for (a, b), total in zip(
                pairwise(paths.first_segment.tolist()), paths.scores.tolist(), strict=True
            )
        ]

    def score_segments(self, frames: Float32Array, first_frame: IntArray) -> Float32Array:
        """Return the log-likelihood of each segment (row) on its best path through each unit alone.

        Copies at the end of the grammar's units have no columns. With no path it is −inf.
        """
        totals = score_segments(self._loop, self.log_likelihoods(frames), first_frame)
        return np.where(totals < IMPOSSIBLE / 2, -np.inf, totals)

    def transcribe(self, dataset: Dataset) -> Iterator[list[str]]:
        """Yield the names of the models along the best path of each utterance, in order."""
        for hypotheses in dataset.map(lambda batch, frames: self.decode(frames, batch.first_frame)):
            yield from (hypothesis.names for hypothesis in hypotheses)


def _links(grammar: Grammar) -> dict[str, Any]:
    weights = grammar.log_weights
    return {"links": _padded(weights[:, :-1]), "ends": _padded(weights[:-1, -1])}


def _padded(log_weights: Float64Array) -> Float32Array:
    units = log_weights.shape[-1]
    result = np.full((*log_weights.shape[:-1], units + -units % _LANES), IMPOSSIBLE, np.float32)
    result[..., :units] = np.maximum(log_weights, IMPOSSIBLE)
    return result
