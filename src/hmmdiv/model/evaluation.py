"""One HMM on one sequence, through the same kernels as training but in float64."""

from contextlib import nullcontext

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.kernels.gaussians import expand, gaussians_of, score, tile
from hmmdiv.kernels.trellis import MAX_CELLS, START, Graph, Traversal, lay_out, traverse
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.parallel import one_blas_thread

_BLOCK = 256
"""Frames expanded at once. They are twice as wide as the features, and should stay in cache."""
_FEW_FRAMES = 64
"""Up to here BLAS is left as it is. Limiting it takes 40 µs, and all else 21 µs on 10 frames."""


class Evaluator:
    """A model laid out once for any number of sequences."""

    def __init__(self, chain: Float64Array, mixtures: Mixtures) -> None:
        """`chain` is (S + 1, S + 1): its last row starts a path, and its last column ends one."""
        states = np.arange(len(chain) - 1)
        sources, targets = np.array(np.nonzero(chain))
        log_weights = np.log(chain[sources, targets])
        graph = Graph(
            states, np.where(sources == len(states), START, sources), targets, log_weights
        )
        self._gaussians = gaussians_of(*mixtures, np.float64)
        self._tiles = tile(self._gaussians, states)
        self._graph = lay_out(graph, np.empty((0, 0)))
        self._dimensions = mixtures.means.shape[2]

    def emissions(self, features: ArrayLike) -> Float64Array:
        """Return each frame's log-likelihood in each state, with columns of padding after them."""
        frames = np.ascontiguousarray(features, np.float64)
        if frames.ndim != 2 or frames.shape[1] != self._dimensions:
            raise InputError(
                f"features has shape {frames.shape}, but this model needs "
                f"(frames, {self._dimensions})."
            )
        with one_blas_thread() if len(frames) > _FEW_FRAMES else nullcontext():
            flat = frames.ravel()
            if not np.isfinite(flat @ flat):
                raise InputError("features holds NaN, infinity or numbers too large to square.")
            blocks = [
                score(self._tiles, expand(self._gaussians, frames[first : first + _BLOCK]))
                for first in range(0, max(len(frames), 1), _BLOCK)
            ]
        return np.asarray(blocks[0] if len(blocks) == 1 else np.concatenate(blocks), np.float64)

    def traverse(self, features: ArrayLike, *, viterbi: bool, backward: bool) -> Traversal:
        """Run forward-backward or Viterbi. With `backward`, a sequence with no path is refused."""
        found = traverse(self._graph, self.emissions(features), viterbi, backward, MAX_CELLS)
        if backward and found.log_likelihood == -np.inf:
            raise InputError(
                "No path through this model has that many frames. Give a longer or shorter "
                "sequence, or a model with skips or self-loops."
            )
        return found
