"""Forward-backward and Viterbi over any graph of emitting states. Both are exact: no beam.

Scores stay in the log domain, because on real speech the true path can fall further under a
frame's best than float64 can express. Only the forward pass reads the log-likelihoods. The
backward pass divides each node's posterior among its predecessors in proportion to their
forward scores, and so visits only the few nodes that hold any.
"""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, FloatArray, IntArray
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.gaussians import IMPOSSIBLE

START = -1
"""The source of the arcs that begin a path. Those that end one lead to node N, past the last."""

MAX_CELLS = 1 << 24
"""A larger trellis is kept at checkpoints only, and computed again on the way back."""

_NEGLIGIBLE = 1e-10


class Graph(NamedTuple):
    """Nodes that emit, and weighted arcs between them."""

    columns: IntArray  # (N,) each node's column in the matrix of log-likelihoods
    sources: IntArray  # (A,)
    targets: IntArray  # (A,)
    log_weights: Float64Array  # (A,)


class Diagonals(NamedTuple):
    """A graph laid out for vectors.

    A block is one vector of neighbouring nodes. A diagonal holds the arcs into a block that come
    from the same distance away, so that one load fetches all their sources. Blocks of speech have
    three or four.
    """

    nodes: int
    columns: IntArray  # padded to whole blocks, the end node included
    first: IntArray  # (blocks + 1,) each block's first diagonal
    sources: IntArray  # for each diagonal, the source of its first lane
    log_weights: FloatArray  # (diagonals × lanes,)
    slots: IntArray  # (A,) each arc's place in log_weights


class Traversal(NamedTuple):
    """The results of `traverse`. With no path, the log-likelihood is −inf and the rest is void."""

    log_likelihood: float
    posteriors: FloatArray  # (T, columns), from forward-backward only
    arc_counts: Float64Array  # (A,) how often each arc is taken, in expectation
    path: IntArray  # (T,) the best path's nodes, from Viterbi only


@kernel
def lay_out(graph: Graph, like: FloatArray) -> Diagonals:
    """Arrange a graph for log-likelihoods of the same type as `like`."""
    nodes, arcs, lanes = len(graph.columns), len(graph.sources), simd.lanes_of(like)
    blocks = nodes // lanes + 1
    columns = np.zeros(blocks * lanes, np.int32)
    for node in range(nodes):
        columns[node] = graph.columns[node]

    head, following = np.full(blocks, -1), np.empty(arcs, np.int64)  # each block's list of arcs
    for arc in range(arcs):
        block = graph.targets[arc] // lanes
        following[arc], head[block] = head[block], arc

    first = np.zeros(blocks + 1, np.int64)
    sources, taken = np.empty(arcs, np.int64), np.zeros(arcs, np.int64)
    slots = np.empty(arcs, np.int64)
    latest = np.full(nodes + lanes + 1, -1)  # the newest diagonal whose first source is this
    count = 0
    for block in range(blocks):
        arc = head[block]
        while arc >= 0:
            lane = graph.targets[arc] - block * lanes
            source = graph.sources[arc] - lane
            diagonal = latest[source + lanes]
            if diagonal < first[block] or taken[diagonal] >> lane & 1:
                diagonal = latest[source + lanes] = count
                sources[diagonal] = source
                count += 1
            taken[diagonal] |= 1 << lane
            slots[arc] = diagonal * lanes + lane
            arc = following[arc]
        first[block + 1] = count

    log_weights = np.full(count * lanes, IMPOSSIBLE, like.dtype)
    for arc in range(arcs):
        log_weights[slots[arc]] = max(graph.log_weights[arc], IMPOSSIBLE)
    return Diagonals(nodes, columns, first, sources, log_weights, slots)


@kernel
def _forward(
    graph: Diagonals, emissions: FloatArray, start: int, end: int, scores: FloatArray, viterbi: bool
) -> float:
    """Fill scores[1:] for steps start to end, from scores[0]. Step T enters the end node.

    Each row is lowered by the best score of the row before; returns the sum of what was taken off.
    """
    _, columns, first, sources, log_weights, _ = graph
    frames, width = emissions.shape
    lanes, stride = simd.lanes_of(scores), scores.shape[1]
    impossible, zero = simd.fill(scores, IMPOSSIBLE), simd.fill(scores, 0)
    leader = impossible
    for at in range(0, stride, lanes):
        leader = simd.maximum(leader, simd.load(scores, at))
    lowered = 0.0
    for t in range(start, end):
        before = (t - start) * stride + lanes
        shift = simd.largest(leader)
        if shift < IMPOSSIBLE / 2:
            return -np.inf
        lowered += shift
        leader = impossible
        for block in range(len(first) - 1):
            diagonals = range(first[np.uint64(block)], first[np.uint64(block + 1)])
            top = impossible
            for k in diagonals:
                origin = simd.load(scores, before + sources[np.uint64(k)])
                top = simd.maximum(top, origin + simd.load(log_weights, k * lanes))
            if not viterbi:
                summed = zero
                for k in diagonals:
                    origin = simd.load(scores, before + sources[np.uint64(k)])
                    summed = summed + simd.exp(origin + simd.load(log_weights, k * lanes) - top)
                top = top + simd.log(summed)
            emission = (
                simd.gather(emissions, t * width, columns, block * lanes) if t < frames else zero
            )
            top = top + (emission - simd.fill(scores, shift))
            simd.store(scores, before + stride + block * lanes, top)
            leader = simd.maximum(leader, top)
        simd.store(scores, before + stride - lanes, impossible)
        simd.store(scores, before + 2 * stride - 2 * lanes, impossible)
    return lowered


@kernel
def _backward(
    graph: Diagonals,
    scores: FloatArray,
    start: int,
    end: int,
    gamma: FloatArray,
    flows: FloatArray,
    posteriors: FloatArray,
) -> None:
    """Pass posteriors back from step end − 1 to start − 1. gamma[t % 2] holds those of step t."""
    _, columns, first, sources, log_weights, _ = graph
    lanes, stride = simd.lanes_of(scores), scores.shape[1]
    zero, negligible = simd.fill(scores, 0), simd.fill(scores, _NEGLIGIBLE)
    arrivals = np.empty(len(log_weights), scores.dtype)
    for t in range(end - 1, start - 1, -1):
        before = (t - start) * stride + lanes
        now, earlier = (t & 1) * stride + lanes, (1 - (t & 1)) * stride + lanes
        for block in range(len(first) - 1):
            posterior = simd.load(gamma, now + block * lanes)
            holders = simd.lanes_above(posterior, negligible)
            if t < len(posteriors):
                remaining = holders
                while remaining:
                    node = block * lanes + simd.lowest_bit(remaining)
                    posteriors[t, columns[node]] += gamma[t & 1, lanes + node]
                    remaining &= remaining - 1
            simd.store(gamma, now + block * lanes, zero)
            if not holders:
                continue
            diagonals = range(first[block], first[block + 1])
            top, summed = simd.fill(scores, IMPOSSIBLE), zero
            for k in diagonals:
                arriving = simd.load(scores, before + sources[k]) + simd.load(
                    log_weights, k * lanes
                )
                simd.store(arrivals, k * lanes, arriving)
                top = simd.maximum(top, arriving)
            for k in diagonals:
                arrival = simd.exp(simd.load(arrivals, k * lanes) - top)
                simd.store(arrivals, k * lanes, arrival)
                summed = summed + arrival
            posterior = simd.zero_below(posterior, negligible) / summed
            for k in diagonals:
                flow = posterior * simd.load(arrivals, k * lanes)
                simd.store(flows, k * lanes, simd.load(flows, k * lanes) + flow)
                at = earlier + sources[k]
                simd.store(gamma, at, simd.load(gamma, at) + flow)


@kernel
def _trace_back(graph: Diagonals, scores: FloatArray, start: int, end: int, path: IntArray) -> None:
    """Follow the best predecessors from step end − 1. path[t + 1] is the node of step t."""
    lanes = simd.lanes_of(scores)
    for t in range(end - 1, start - 1, -1):
        block, lane = path[t + 1] // lanes, path[t + 1] % lanes
        top = -np.inf
        for k in range(graph.first[block], graph.first[block + 1]):
            source = graph.sources[k] + lane
            arriving = scores[t - start, lanes + source] + graph.log_weights[k * lanes + lane]
            if arriving > top:
                top, path[t] = arriving, source


@kernel
def traverse(
    graph: Diagonals, emissions: FloatArray, viterbi: bool, backward: bool, max_cells: int
) -> Traversal:
    """Run forward-backward, or `viterbi`, on a (T, columns) matrix of log-likelihoods.

    Without `backward`, only the log-likelihood is computed.
    """
    frames, lanes = len(emissions), simd.lanes_of(emissions)
    steps, stride = frames + 1, len(graph.columns) + 2 * lanes
    span = min(steps, max(max_cells // stride, int(steps**0.5)))
    segments = (steps + span - 1) // span
    scores = np.empty((span + 1, stride), emissions.dtype)
    checkpoints = np.full((segments, stride), IMPOSSIBLE, emissions.dtype)
    checkpoints[0, lanes + START] = 0

    sums = backward and not viterbi
    posteriors = np.zeros((frames if sums else 0, emissions.shape[1]), emissions.dtype)
    arc_counts = np.zeros(len(graph.slots))
    path = np.full(steps + 1 if backward and viterbi else 2, graph.nodes)
    gamma = np.zeros((2, stride), emissions.dtype)
    gamma[frames & 1, lanes + graph.nodes] = 1
    flows = np.zeros(len(graph.log_weights), emissions.dtype)

    # Segments run first to last, and then back again.
    log_likelihood = 0.0
    for turn in range(2 * segments - 1 if backward else segments):
        segment = min(turn, 2 * segments - 2 - turn)
        start, end = segment * span, min(steps, (segment + 1) * span)
        for at in range(stride):
            scores[0, at] = checkpoints[segment, at]
        lowered = _forward(graph, emissions, start, end, scores, viterbi)
        if turn < segments:
            log_likelihood += lowered
        if turn == segments - 1 and lowered > -np.inf:
            log_likelihood += scores[end - start, lanes + graph.nodes]
        if log_likelihood < IMPOSSIBLE / 2:
            return Traversal(-np.inf, posteriors, arc_counts, path[:0])
        if turn < segments - 1:
            for at in range(stride):
                checkpoints[segment + 1, at] = scores[span, at]
        elif sums:
            _backward(graph, scores, start, end, gamma, flows, posteriors)
        elif backward:
            _trace_back(graph, scores, start, end, path)
    for arc in range(len(arc_counts)):
        arc_counts[arc] = flows[graph.slots[arc]]
    return Traversal(log_likelihood, posteriors, arc_counts, path[1:-1])
