"""The ADD matrix beside the paper's recursion in plain numpy."""

import time
from collections.abc import Iterator, Sequence
from itertools import combinations_with_replacement

import numpy as np

from benchmarks.processes import cpu_a_call
from benchmarks.random_models import random_phone
from benchmarks.setting import Setting
from benchmarks.table import Check, Row, deadline, difference, race
from hmmdiv import Hmm, ModelSet, divergence_matrix
from hmmdiv.arrays import Float64Array

FEW, MANY = 40, 2000
STILL_RUNNING = 1e-9
"""The recursion stops once neither model has left with less than this probability."""


def measure(setting: Setting) -> Iterator[Row]:
    """The peer broadcasts over states and Gaussians, and computes only half of the matrix."""
    rng = np.random.default_rng(0)
    hmms = [random_phone(rng) for _ in range(MANY)]
    few, many = (ModelSet.of({str(i): hmms[i] for i in range(count)}) for count in (FEW, MANY))
    expected = _plain_matrix(hmms[:FEW])

    def check(matrix: Float64Array) -> Check:
        return difference("relative values", np.abs(matrix / expected - 1).max(), 1e-6)

    yield race(
        f"ADD matrix of {FEW} models",
        cpu_a_call(lambda: divergence_matrix(few)),
        "numpy",
        cpu_a_call(lambda: _plain_matrix(hmms[:FEW]), 2),
        100,
        check(divergence_matrix(few).to_numpy()),
    )
    started = time.process_time()
    matrix = divergence_matrix(many).to_numpy()
    cpu = time.process_time() - started
    yield deadline(f"ADD matrix of {MANY:,} models", cpu, 60, check(matrix[:FEW, :FEW]))


def _plain_matrix(hmms: Sequence[Hmm]) -> Float64Array:
    matrix = np.zeros((len(hmms), len(hmms)))
    for (i, first), (j, second) in combinations_with_replacement(enumerate(hmms), 2):
        costs = _bound(first, second) + _bound(second, first).T
        joint, total = np.outer(first.start, second.start), 0.0
        while joint.sum() > STILL_RUNNING:
            total += (joint * costs).sum()
            joint = first.transitions.T @ joint @ second.transitions
        matrix[i, j] = matrix[j, i] = total
    return matrix


def _bound(first: Hmm, second: Hmm) -> Float64Array:
    """Do's bound on KL from each state of the first model to each of the second."""
    weights, means, variances = (array[:, None] for array in first.mixtures)
    ratios = variances / second.variances
    terms = ratios - np.log(ratios) - 1 + (means - second.means) ** 2 / second.variances
    return (weights * (np.log(weights / second.weights) + terms.sum(axis=3) / 2)).sum(axis=2)
