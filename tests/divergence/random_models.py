"""Seeded random models, and the equations written out one number at a time."""

import numpy as np

from hmmdiv import Hmm


def random_hmm(rng, states=3, components=2, dimensions=3, *, left_to_right=False):
    """Any state may follow any other unless `left_to_right`, and the model may be skipped."""
    if left_to_right:
        stay = rng.uniform(0.3, 0.9, states)
        start, transitions = np.eye(states)[0], np.diag(stay) + np.diag(1 - stay[:-1], 1)
    else:
        rows = rng.dirichlet(np.ones(states + 1), states + 1)[:, :-1]
        start, transitions = rows[0], 0.95 * rows[1:]
    shape = (states, components, dimensions)
    weights = rng.dirichlet(np.full(components, 3.0), states)
    return Hmm(start, transitions, weights, rng.normal(0, 2, shape), rng.uniform(0.5, 2, shape))


def one_frame(weights, means, variances):
    """A model that emits exactly one frame, so that ADD is the divergence of its only state."""
    return Hmm([1], [[0]], [weights], [means], [variances])


def gaussian_kl(mean, variance, other_mean, other_variance):
    ratio = variance / other_variance
    return 0.5 * np.sum(ratio - 1 - np.log(ratio) + (mean - other_mean) ** 2 / other_variance)


def bound_between_states(first, second):
    """Do's bound in both directions for each pair of states, given equal counts."""

    def directed(p, i, q, j):
        return sum(
            w * (np.log(w / q.weights[j, m]) + gaussian_kl(*pair))
            for m, w in enumerate(p.weights[i])
            for pair in [(p.means[i, m], p.variances[i, m], q.means[j, m], q.variances[j, m])]
        )

    return np.array(
        [
            [
                directed(first, i, second, j) + directed(second, j, first, i)
                for j in range(second.states)
            ]
            for i in range(first.states)
        ]
    )


def paper_recursion(first, second):
    """Equations 10 and 12: carry the forward coefficients until no probability is left."""
    costs = bound_between_states(first, second).ravel()
    transitions = np.kron(first.transitions, second.transitions)
    exits = 1 - transitions.sum(axis=1)
    probability = np.kron(first.start, second.start)
    forward, total = costs * probability, 0.0
    while probability.sum() > 1e-14:
        total += forward @ exits
        probability = probability @ transitions
        forward = forward @ transitions + costs * probability
    return total
