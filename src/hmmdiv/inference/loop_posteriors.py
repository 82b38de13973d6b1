"""Forward-backward through the phone loop, for unsupervised fMLLR and MMI's denominator.

`kernels.occupancy.expect` finds the same posteriors from `Grammar.network`. This is several times
faster, because a loop needs no logarithms: any state can soon be reached from the best one, so a
path that underflows is never wanted again.
"""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array, FloatArray, IntArray
from hmmdiv.inference.chains import side_by_side
from hmmdiv.inference.loop import Grammar
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.gaussians import gaussians_of, score, tile
from hmmdiv.kernels.occupancy import Occupancy
from hmmdiv.model.model_set import ModelSet

LEAST_POSTERIOR = 1e-3
"""A loop spreads each frame over dozens of states, and most of them hold less than this."""

_LEAST_EMISSION = -60.0
"""The log of a state's likelihood beside the frame's best. The floor keeps every path alive."""
_NEGLIGIBLE = 1e-200
"""Smaller probabilities become zero before they become subnormal, and slow."""
_LANES = simd.VECTOR_BYTES // 8


class _Steps(NamedTuple):
    """A frame's moves among U units of up to S states, in one direction of time.

    Arrays are probabilities, P wide: U padded to whole vectors.
    """

    first: Float64Array  # (P,) of beginning with each unit
    links: Float64Array  # (U, P)
    entries: Float64Array  # (S, P)
    inside: Float64Array  # (S, S, P)
    exits: Float64Array  # (S, P)


class LoopPosteriors:
    """Finds state posteriors under a grammar, for any number of batches and from any thread."""

    def __init__(self, models: ModelSet, grammar: Grammar, acoustic_scale: float) -> None:
        chains, pdfs = side_by_side(models, grammar.units)
        units = len(grammar.units)
        width = units + -units % _LANES
        chains = np.pad(chains, ((0, 0), (0, 0), (0, width - units)))
        self._columns = np.pad(pdfs, ((0, 0), (0, width - units))).astype(np.uint32)

        def steps(links: Float64Array, chains: Float64Array) -> _Steps:
            links = np.pad(links[:, :units], ((0, 0), (0, width - units)))
            parts = links[-1], links[:-1], chains[-1, :-1], chains[:-1, :-1], chains[:-1, -1]
            return _Steps(*map(np.ascontiguousarray, parts))

        links = np.exp(grammar.log_weights)
        self._forward, self._backward = steps(links, chains), steps(links.T, chains.swapaxes(0, 1))
        self._scale, self._pdf_count = np.float32(acoustic_scale), len(models.mixtures.weights)
        self.gaussians = gaussians_of(*models.mixtures, np.float32)
        self._tiles = tile(self.gaussians, np.arange(self._pdf_count))

    def scores(self, expanded: FloatArray) -> FloatArray:
        """Return the scaled log-likelihood of each frame under each of K pdfs, shape (T, K)."""
        return self._scale * score(self._tiles, expanded)[:, : self._pdf_count]

    def find(self, scores: FloatArray, first_frame: IntArray) -> tuple[Float64Array, Float32Array]:
        """Return each utterance's log-likelihood (−inf with no path), and (T, K) posteriors."""
        best = scores.max(axis=1, keepdims=True)
        emissions = np.exp(np.maximum(scores - best, _LEAST_EMISSION))
        log_likelihoods, posteriors = _forward_backward(
            self._forward, self._backward, self._columns, emissions, first_frame
        )
        taken_off = np.cumsum(best, dtype=np.float64)
        return log_likelihoods + np.diff(np.append(0, taken_off)[first_frame]), posteriors


def sparse(posteriors: Float32Array) -> Occupancy:
    """Return the entries of a (T, K) matrix that are over LEAST_POSTERIOR."""
    at = np.flatnonzero(posteriors > LEAST_POSTERIOR).astype(np.int32)
    frames, states = np.divmod(at, posteriors.shape[1])
    return Occupancy(frames, states, posteriors.ravel()[at])


@kernel
def _advance(
    steps: _Steps, current: Float64Array, left: Float64Array, arriving: Float64Array, begins: bool
) -> None:
    """Fill `arriving` with the next frame's state probabilities, before it emits."""
    first, links, entries, inside, exits = steps
    (states, width), lanes = current.shape, simd.lanes_of(current)
    for u in range(0, width, lanes):
        leaving = simd.fill(current, 0)
        for i in range(states):
            at = i * width + u
            leaving = simd.multiply_add(simd.load(current, at), simd.load(exits, at), leaving)
        simd.store(left, u, leaving)
    for u in range(0, width, lanes):
        entering = simd.load(first, u) if begins else simd.fill(current, 0)
        for source in range(len(links)):
            link = simd.load(links, source * width + u)
            entering = simd.multiply_add(simd.fill(current, left[source]), link, entering)
        for j in range(states):
            summed = entering * simd.load(entries, j * width + u)
            for i in range(states):
                arc = simd.load(inside, (i * states + j) * width + u)
                summed = simd.multiply_add(simd.load(current, i * width + u), arc, summed)
            simd.store(arriving, j * width + u, summed)


@kernel
def _scaled_product(a: Float64Array, b: Float64Array, product: Float64Array) -> float:
    """Fill `product` with a × b over its sum, and return that sum."""
    lanes, summed = simd.lanes_of(a), simd.fill(a, 0)
    for at in range(0, a.size, lanes):
        summed = simd.multiply_add(simd.load(a, at), simd.load(b, at), summed)
    total = simd.total(summed)
    factor, least = simd.fill(a, 1 / max(total, 1e-300)), simd.fill(a, _NEGLIGIBLE)
    for at in range(0, a.size, lanes):
        scaled = simd.load(a, at) * simd.load(b, at) * factor
        simd.store(product, at, simd.zero_below(scaled, least))
    return total


@kernel
def _forward_backward(
    forward: _Steps,
    reverse: _Steps,
    columns: IntArray,
    emissions: Float32Array,
    first_frame: IntArray,
) -> tuple[Float64Array, Float32Array]:
    states, width = columns.shape
    log_likelihoods = np.zeros(len(first_frame) - 1)
    posteriors = np.zeros(emissions.shape, np.float32)
    arriving, gamma = np.empty((states, width)), np.empty((states, width))
    left = np.empty(width)
    for n in range(len(log_likelihoods)):
        start, frames = first_frame[n], first_frame[n + 1] - first_frame[n]
        alpha, emitted = np.zeros((frames + 1, states, width)), np.empty((frames, states, width))
        for t in range(frames):
            for j in range(states):
                for u in range(width):
                    emitted[t, j, u] = emissions[start + t, columns[j, u]]
            _advance(forward, alpha[t], left, arriving, t == 0)
            log_likelihoods[n] += np.log(_scaled_product(arriving, emitted[t], alpha[t + 1]))
        ending = 0.0
        for j in range(states):
            for u in range(width):
                ending += alpha[frames, j, u] * forward.exits[j, u] * reverse.first[u]
        log_likelihoods[n] += np.log(ending)

        beta = np.zeros((states, width))
        for t in range(frames - 1 if ending > 0 else -1, -1, -1):
            _advance(reverse, beta, left, arriving, t == frames - 1)
            _scaled_product(arriving, emitted[t], beta)
            _scaled_product(arriving, alpha[t + 1], gamma)
            for j in range(states):
                for u in range(width):
                    if gamma[j, u] > 1e-10:
                        posteriors[start + t, columns[j, u]] += gamma[j, u]
    return log_likelihoods, posteriors
