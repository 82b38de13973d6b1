"""Forced alignment: when each phone of a known transcript was said."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.corpus.manifest import Word
from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.transcripts import compile_transcript
from hmmdiv.kernels.gaussians import expand, gaussians_of, score, tile
from hmmdiv.kernels.networks import NOTHING, expand_network
from hmmdiv.kernels.trellis import MAX_CELLS, lay_out, traverse
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import PAUSE


class Segment(NamedTuple):
    """One model's stretch of frames, `end` excluded."""

    name: str
    start: int
    end: int
    word: int | None
    """Its word's index in the transcript. None for the silence around and between words."""


class Alignment(NamedTuple):
    """The best path through a transcript."""

    segments: list[Segment]
    states: IntArray  # (T,) indices into the pool of mixtures
    log_likelihood: float


class Aligner:
    """Aligns any number of utterances, from any thread."""

    def __init__(self, models: ModelSet) -> None:
        self._names = [*(name for name in models if name != PAUSE), PAUSE]
        self._numbers = {name: number for number, name in enumerate(self._names)}
        self._chains = chains_of(models, self._names)
        self._gaussians = gaussians_of(*models.mixtures, np.float32)

    def align(self, frames: Float32Array, words: Sequence[Word]) -> Alignment | None:
        """None if the frames are too few for the transcript. Every phone must have a model."""
        network, owners = compile_transcript(words, self._numbers)
        pool_size = len(self._gaussians.coefficients)
        graph, states, first_node, _ = expand_network(network, self._chains, pool_size)
        emissions = score(tile(self._gaussians, states), expand(self._gaussians, frames))
        found = traverse(lay_out(graph, emissions), emissions, True, True, MAX_CELLS)
        if found.log_likelihood == -np.inf:
            return None
        units = np.searchsorted(first_node, found.path, side="right") - 1
        starts = np.flatnonzero(np.diff(units, prepend=-1))
        segments = [
            Segment(
                self._names[network.units[unit]],
                start,
                end,
                None if owners[unit] == NOTHING else owners[unit],
            )
            for unit, start, end in zip(
                units[starts], starts.tolist(), [*starts[1:].tolist(), len(frames)], strict=True
            )
        ]
        return Alignment(segments, states[graph.columns[found.path]], found.log_likelihood)
