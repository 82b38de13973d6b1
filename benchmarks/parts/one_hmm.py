"""One HMM called from Python, beside hmmlearn's GMMHMM."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from hmmlearn.hmm import GMMHMM

from benchmarks.processes import cpu_a_call
from benchmarks.random_models import FEATURES, GAUSSIANS, STATES, random_mixtures
from benchmarks.setting import Setting
from benchmarks.table import Row, difference, race
from hmmdiv import Hmm

LENGTHS = (30, 1000, 30_000)
METHODS = {
    "Log-likelihood": ("log_likelihood", "score"),
    "Viterbi": ("viterbi", "decode"),
    "Posteriors": ("posteriors", "predict_proba"),
}


def measure(setting: Setting) -> Iterator[Row]:
    """hmmlearn has two implementations, and is given the time of the faster."""
    rng = np.random.default_rng(0)
    chain = rng.dirichlet(np.ones(STATES), STATES + 1)
    hmm = Hmm(chain[0], 0.8 * np.eye(STATES) + 0.2 * chain[1:], *random_mixtures(rng))
    peers = [_as_hmmlearn(hmm, implementation) for implementation in ("log", "scaling")]
    for length in LENGTHS:
        frames, _ = hmm.sample(rng, length)
        for work, (our_name, their_name) in METHODS.items():
            ours = partial(getattr(hmm, our_name), frames)
            theirs = [partial(getattr(peer, their_name), frames) for peer in peers]
            largest = np.abs(_flat(ours()) - _flat(theirs[0]())).max()
            yield race(
                f"{work} of one HMM, {length:,} frames",
                cpu_a_call(ours, 3),
                "hmmlearn",
                min(cpu_a_call(call, 3) for call in theirs),
                20,
                difference("results", largest, 1e-5),
            )


def _as_hmmlearn(hmm: Hmm, implementation: str) -> GMMHMM:
    peer = GMMHMM(STATES, GAUSSIANS, covariance_type="diag", implementation=implementation)
    peer.n_features, peer.startprob_, peer.transmat_ = FEATURES, hmm.start, hmm.transitions
    peer.weights_, peer.means_, peer.covars_ = hmm.mixtures
    return peer


def _flat(result: np.ndarray | float | tuple[float, np.ndarray]) -> np.ndarray:
    return np.hstack(result) if isinstance(result, tuple) else np.ravel(result)
