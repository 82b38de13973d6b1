import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.kernels.trellis import MAX_CELLS, START, Graph, lay_out, traverse


def random_graph(rng, nodes, columns):
    """Any arcs at all: backward, repeated, and straight from start to end."""
    arcs = rng.integers(nodes, 5 * nodes + 5)
    sources, targets = rng.integers(START, nodes, arcs), rng.integers(0, nodes + 1, arcs)
    return Graph(rng.integers(columns, size=nodes), sources, targets, rng.normal(size=arcs))


def line(nodes):
    own = np.arange(nodes)
    sources, targets = np.r_[own, START, own], np.r_[own, own, nodes]
    return Graph(own % 40, sources, targets, np.full(len(sources), np.log(0.5)))


def run(graph, emissions, viterbi=False, max_cells=MAX_CELLS):
    return traverse(lay_out(graph, emissions), emissions, viterbi, True, max_cells)


def assert_equals_textbook(graph, emissions, tolerance):
    total, posteriors, counts = textbook.forward_backward(graph, emissions)
    found = run(graph, emissions)
    assert found.log_likelihood == pytest.approx(total, rel=tolerance / 100, abs=tolerance)
    if total > -np.inf:
        by_column = posteriors @ np.eye(emissions.shape[1])[graph.columns]
        np.testing.assert_allclose(found.posteriors, by_column, atol=tolerance)
        np.testing.assert_allclose(found.arc_counts, counts, atol=10 * tolerance)


@given(st.integers(1, 50), st.integers(0, 25), st.integers(0, 999))
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 1e-4), (np.float64, 1e-8)])
def test_forward_backward_equals_the_unpruned_recursion(dtype, tolerance, nodes, frames, seed):
    rng = np.random.default_rng(seed)
    emissions = rng.normal(-70, 4, (frames, 7)).astype(dtype)
    assert_equals_textbook(random_graph(rng, nodes, 7), emissions, tolerance)


def test_a_true_path_thousands_of_nats_under_the_best_is_kept():
    emissions = np.random.default_rng(0).normal(-100, 1, (60, 40)).astype(np.float32)
    emissions[:, 0] = 0  # staying in the first state looks best, but cannot end in time
    assert_equals_textbook(line(40), emissions, 2e-3)


@pytest.mark.parametrize("viterbi", [False, True])
def test_checkpoints_change_nothing(viterbi):
    emissions = np.random.default_rng(1).normal(-70, 5, (333, 40)).astype(np.float32)
    whole, in_segments = (run(line(70), emissions, viterbi, cells) for cells in (MAX_CELLS, 1))
    assert in_segments.log_likelihood == pytest.approx(whole.log_likelihood, rel=1e-12)
    for expected, found in zip(whole[1:], in_segments[1:], strict=True):
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("viterbi", [False, True])
def test_too_few_frames_have_no_path(viterbi):
    found = run(line(20), np.zeros((19, 40), np.float32), viterbi)
    assert found.log_likelihood == -np.inf
    assert not found.posteriors.any()
    assert not found.arc_counts.any()
