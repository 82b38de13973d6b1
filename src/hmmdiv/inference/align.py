"""Forced alignment: when each phone of a known transcript was said."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, IntArray
from hmmdiv.corpus.manifest import Word
from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.transcripts import Compiled, compile_transcript
from hmmdiv.kernels.gaussians import Tiles, expand, gaussians_of, score, tile
from hmmdiv.kernels.networks import NOTHING, Expansion, Network, expand_network
from hmmdiv.kernels.trellis import MAX_CELLS, Traversal, lay_out, traverse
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
        self.numbers = {name: number for number, name in enumerate(self._names)}
        self._chains = chains_of(models, self._names)
        self._gaussians = gaussians_of(*models.mixtures, np.float32)
        self._pdfs = len(self._gaussians.coefficients)

    def align(self, frames: Float32Array, words: Sequence[Word]) -> Alignment | None:
        """None if the frames are too few for the transcript. Every phone must have a model."""
        compiled = compile_transcript(words, self.numbers)
        expansion = expand_network(compiled.network, self._chains, self._pdfs)
        emissions = score(tile(self._gaussians, expansion.states), expand(self._gaussians, frames))
        found = traverse(lay_out(expansion.graph, emissions), emissions, True, True, MAX_CELLS)
        return self._alignment(compiled, expansion, found)

    def relative_scores(self, frames: Float32Array) -> Float32Array:
        """Return each frame's log-likelihood in every pdf, less that in its best one.

        Any number of transcripts can then be tried without scoring the frames again.
        """
        scores = score(self._all_tiles, expand(self._gaussians, frames))
        scores -= scores[:, : self._pdfs].max(axis=1, keepdims=True)
        return scores

    def align_scores(self, scores: Float32Array, compiled: Compiled) -> Alignment | None:
        """As `align`, from `relative_scores`, to which the log-likelihood is then relative."""
        return self._alignment(compiled, *self._search(scores, compiled.network, backward=True))

    def best_score(self, scores: Float32Array, network: Network) -> float:
        """Return that log-likelihood alone, or −inf if there is no path."""
        return self._search(scores, network, backward=False)[1].log_likelihood

    @cached_property
    def _all_tiles(self) -> Tiles:
        return tile(self._gaussians, np.arange(self._pdfs))

    def _search(
        self, scores: Float32Array, network: Network, *, backward: bool
    ) -> tuple[Expansion, Traversal]:
        expansion = expand_network(network, self._chains, self._pdfs)
        graph = expansion.graph._replace(columns=expansion.states[expansion.graph.columns])
        return expansion, traverse(lay_out(graph, scores), scores, True, backward, MAX_CELLS)

    def _alignment(
        self, compiled: Compiled, expansion: Expansion, found: Traversal
    ) -> Alignment | None:
        (network, owners), (graph, states, first_node, _) = compiled, expansion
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
                units[starts], starts.tolist(), [*starts[1:].tolist(), len(units)], strict=True
            )
        ]
        return Alignment(segments, states[graph.columns[found.path]], found.log_likelihood)
