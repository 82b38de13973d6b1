"""The best path of each of many short sequences through each of many word models.

A vector holds one state's score for 16 sequences, so a model's arcs are read once for them all.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array, Float64Array, FloatArray, IntArray
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.gaussians import IMPOSSIBLE, expand, gaussians_of, score, tile
from hmmdiv.model.hmm import shortfall
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import Topology

_LANES = simd.VECTOR_BYTES // np.dtype(np.float32).itemsize
_STATES_AT_ONCE = 160
"""So many states' scores at two frames, and one frame's emissions, fit in the fastest cache."""


class _Graph(NamedTuple):
    """W models end to end, with N states in all. Probabilities are natural logarithms."""

    first_word: IntArray  # (B + 1,) of each block of words that is scored together
    first_state: IntArray  # (W + 1,)
    columns: IntArray  # (N,) where a state's emissions start in a frame's row
    starts: Float32Array  # (N,)
    stays: Float32Array  # (N,)
    arrivals: Float32Array  # (N,) from the state before
    exits: Float32Array  # (N,)
    first_jump: IntArray  # (W + 1,) of the other arcs, which most models lack
    jumps: IntArray  # (A, 2) source and target
    jump_weights: Float32Array  # (A,)


class WordScorer:
    """Word models over one pool of mixtures, laid out once for any number of sequences."""

    def __init__(self, mixtures: Mixtures, chains: Sequence[Topology]) -> None:
        pdfs, columns = np.unique(np.concatenate([c.states for c in chains]), return_inverse=True)
        self._words = len(chains)
        self._gaussians = gaussians_of(*mixtures, np.float32)
        self._tiles = tile(self._gaussians, pdfs)
        first_state = np.cumsum([0, *(len(chain.states) for chain in chains)])
        _, first_word = np.unique(first_state[:-1] // _STATES_AT_ONCE, return_index=True)
        matrices = [chain.transitions for chain in chains]
        jumps = [np.argwhere(np.tril(matrix, -1) + np.triu(matrix, 2)) for matrix in matrices]
        self._graph = _Graph(
            np.append(first_word, len(chains)),
            first_state,
            _LANES * columns,
            _logs(chain.start for chain in chains),
            _logs(np.diag(matrix) for matrix in matrices),
            _logs(np.append(0, np.diag(matrix, 1)) for matrix in matrices),
            _logs(map(shortfall, matrices)),
            np.cumsum([0, *map(len, jumps)]),
            np.vstack([*map(np.add, jumps, first_state)]).copy("C"),
            _logs(matrix[*arcs.T] for matrix, arcs in zip(matrices, jumps, strict=True)),
        )

    def log_likelihoods(self, sequences: Sequence[FloatArray]) -> Float32Array:
        """Return the Viterbi log-likelihood of each sequence (row) in each model (column).

        It is −inf where a model has no path of the sequence's length.
        """
        lengths = np.array([len(frames) for frames in sequences])
        result = np.empty((len(sequences), self._words), np.float32)
        order = np.argsort(lengths, kind="stable")
        for first in range(0, len(order), _LANES):
            rows = order[first : first + _LANES]
            frames = np.concatenate([sequences[row] for row in rows], dtype=np.float32)
            emissions = score(self._tiles, expand(self._gaussians, frames))
            by_lane = _interleaved(emissions, lengths[rows])
            result[rows] = _viterbi(self._graph, by_lane, lengths[rows])
        result[result < IMPOSSIBLE / 2] = -np.inf
        return result


def _logs(probabilities: Iterable[Float64Array]) -> Float32Array:
    joined = np.concatenate([*probabilities])
    return np.log(joined, out=np.full_like(joined, IMPOSSIBLE), where=joined > 0).astype(np.float32)


@kernel
def _interleaved(emissions: FloatArray, lengths: IntArray) -> FloatArray:
    """Turn the emissions of sequences that lie end to end into shape (T, K, 16)."""
    by_lane = np.zeros((lengths.max(), emissions.shape[1], _LANES), np.float32)
    first_frame = np.cumsum(lengths) - lengths
    for t in range(len(by_lane)):
        for lane in range(len(lengths)):
            if t < lengths[lane]:
                for k in range(emissions.shape[1]):
                    by_lane[t, k, lane] = emissions[first_frame[lane] + t, k]
    return by_lane


@kernel
def _viterbi(graph: _Graph, by_lane: FloatArray, lengths: IntArray) -> FloatArray:
    """Score up to 16 sequences, shortest first, in every model."""
    first_word, first_state, columns, starts, stays, arrivals, exits = graph[:7]
    first_jump, jumps, jump_weights = graph[7:]
    result = np.empty((len(lengths), len(first_state) - 1), np.float32)
    for block in range(len(first_word) - 1):
        low, high = first_word[block], first_word[block + 1]
        first, end = first_state[low], first_state[high]
        half = (end - first) * _LANES
        scores = np.empty(2 * half, np.float32)
        # State n's scores at this frame start at now + 16 n.
        now, before, lane = -first * _LANES, half - first * _LANES, 0
        for t in range(len(by_lane)):
            row = t * by_lane.shape[1] * _LANES
            previous = simd.fill(scores, IMPOSSIBLE)
            for n in range(first, end):
                state = np.uint64(n)  # spares numba's test for a negative index
                if t == 0:
                    best = simd.fill(scores, starts[state])
                else:
                    own = simd.load(scores, before + n * _LANES)
                    arrived = previous + simd.fill(scores, arrivals[state])
                    best = simd.maximum(own + simd.fill(scores, stays[state]), arrived)
                    previous = own
                emitted = simd.load(by_lane, row + columns[state])
                simd.store(scores, now + n * _LANES, best + emitted)
            for a in range(first_jump[low], first_jump[high] if t else 0):
                source, target = jumps[a, 0], jumps[a, 1]
                left = simd.load(scores, before + source * _LANES)
                emitted = simd.load(by_lane, row + columns[target])
                jumped = left + simd.fill(scores, jump_weights[a]) + emitted
                at = now + target * _LANES
                simd.store(scores, at, simd.maximum(simd.load(scores, at), jumped))
            while lane < len(lengths) and lengths[lane] == t + 1:
                for w in range(low, high):
                    ended = np.float32(IMPOSSIBLE)
                    for n in range(first_state[w], first_state[w + 1]):
                        if exits[n] > IMPOSSIBLE / 2:
                            ended = max(ended, scores[now + n * _LANES + lane] + exits[n])
                    result[lane, w] = ended
                lane += 1
            now, before = before, now
    return result
