"""Viterbi through a loop in which any unit may follow any other. Dense and exact: no beam.

The general kernel in trellis.py finds the same paths. This one is several times faster on a loop,
because it advances a vector of units at once and enters each unit from one shared list of exits.
"""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, FloatArray, IntArray
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.gaussians import IMPOSSIBLE, Gaussians, Tiles, expand, score


class Loop(NamedTuple):
    """U units of up to S states. Arrays are log weights, P wide: U padded to whole vectors."""

    links: FloatArray  # (U + 1, P) from each unit to each; the last row begins a path
    ends: FloatArray  # (P,) for ending a path after each unit
    exits: FloatArray  # (S, P)
    first_arc: IntArray  # (S + 1,) the arcs into each state
    arc_sources: IntArray  # a state, or S for entering the unit
    arc_weights: FloatArray  # (arcs, P)
    columns: IntArray  # (S,) the log-likelihood column of that state of the first unit
    scored: int  # the units after so many are copies of the last of them, and have no columns
    own: FloatArray  # (P,) 1 for a scored unit, and 0 for the rest


class Paths(NamedTuple):
    """The best paths through several utterances, as segments end to end."""

    scores: Float64Array  # of each utterance; −inf if it has no path
    first_segment: IntArray  # (utterances + 1,)
    units: IntArray
    starts: IntArray  # each segment's first frame, within its utterance


@kernel
def _forward(loop: Loop, emissions: FloatArray, scores: FloatArray) -> float:
    """Fill scores[t + 1]: a row for each state, then the entries into and exits after frame t.

    Each frame is lowered by the best score of the one before; returns the sum taken off.
    """
    links, _, exits, first_arc, arc_sources, arc_weights, columns, scored, own = loop
    units, (states, width), lanes = len(links) - 1, exits.shape, simd.lanes_of(scores)
    stride, impossible = (states + 2) * width, simd.fill(scores, IMPOSSIBLE)
    for at in range(0, stride, lanes):
        simd.store(scores, at, impossible)
    for u in range(0, width, lanes):
        simd.store(scores, states * width + u, simd.load(links, units * width + u))

    lowered, leader = 0.0, simd.fill(scores, 0)
    for t in range(len(emissions)):
        before, now, shift = t * stride, (t + 1) * stride, simd.largest(leader)
        if shift < IMPOSSIBLE / 2:
            return -np.inf
        lowered += shift
        leader = impossible
        for u in range(0, width, lanes):
            leaving = impossible
            is_own = simd.load(own, u)
            is_copy = simd.fill(own, 1) - is_own
            for j in range(states):
                top = impossible
                for arc in range(first_arc[np.uint64(j)], first_arc[np.uint64(j + 1)]):
                    origin = simd.load(scores, before + arc_sources[np.uint64(arc)] * width + u)
                    top = simd.maximum(top, origin + simd.load(arc_weights, arc * width + u))
                column = columns[np.uint64(j)]
                copied = is_copy * simd.fill(scores, emissions[t, np.uint64(column + scored - 1)])
                emission = simd.load(emissions, t * emissions.shape[1] + column + min(u, scored))
                emission = simd.multiply_add(is_own, emission, copied)
                top = top + (emission - simd.fill(scores, shift))
                simd.store(scores, now + j * width + u, top)
                leader = simd.maximum(leader, top)
                leaving = simd.maximum(leaving, top + simd.load(exits, j * width + u))
            simd.store(scores, now + (states + 1) * width + u, leaving)

        # Three vectors at a time keep the processor busy. At the row's end they overlap.
        for u in range(0, width, 3 * lanes):
            v, w = min(u + lanes, width - lanes), min(u + 2 * lanes, width - lanes)
            a = b = c = impossible
            for source in range(units):
                left = simd.fill(scores, scores[t + 1, states + 1, source])
                a = simd.maximum(a, left + simd.load(links, source * width + u))
                b = simd.maximum(b, left + simd.load(links, source * width + v))
                c = simd.maximum(c, left + simd.load(links, source * width + w))
            simd.store(scores, now + states * width + u, a)
            simd.store(scores, now + states * width + v, b)
            simd.store(scores, now + states * width + w, c)
    return lowered


@kernel
def _room(loop: Loop, first_frame: IntArray) -> tuple[FloatArray, Paths]:
    """Return room for the scores of the longest utterance, and for the paths of all."""
    count, frames, (states, width) = len(first_frame) - 1, first_frame[-1], loop.exits.shape
    longest = 0
    for n in range(count):
        longest = max(longest, first_frame[n + 1] - first_frame[n])
    units, starts = np.empty(frames, np.int64), np.empty(frames, np.int64)
    paths = Paths(np.full(count, -np.inf), np.full(count + 1, frames), units, starts)
    return np.empty((longest + 1, states + 2, width), loop.exits.dtype), paths


@kernel
def _find_path(loop: Loop, emissions: FloatArray, scores: FloatArray, paths: Paths, n: int) -> None:
    """Fill in the path of utterance n.

    Segments are found last to first, so they and the utterances fill the arrays from the end.
    """
    totals, first_segment, units, starts = paths
    states, segment = len(loop.exits), first_segment[n + 1]
    lowered = _forward(loop, emissions, scores)
    t, unit = len(emissions) if lowered > -np.inf else 0, -1
    while t > 0:
        # No back-pointers are kept: the few choices on the best path are made again here.
        top, previous = -np.inf, 0
        for u in range(len(loop.links) - 1):
            onward = loop.ends[u] if unit < 0 else loop.links[u, unit]
            if scores[t, states + 1, u] + onward > top:
                top, previous = scores[t, states + 1, u] + onward, u
        if unit < 0:
            if top < IMPOSSIBLE / 2:
                break
            totals[n] = lowered + top
        unit, top, state = previous, -np.inf, 0
        for j in range(states):
            if scores[t, j, unit] + loop.exits[j, unit] > top:
                top, state = scores[t, j, unit] + loop.exits[j, unit], j
        while state < states:
            t, top = t - 1, -np.inf
            for arc in range(loop.first_arc[state], loop.first_arc[state + 1]):
                arriving = scores[t, loop.arc_sources[arc], unit] + loop.arc_weights[arc, unit]
                if arriving > top:
                    top, state = arriving, loop.arc_sources[arc]
        segment -= 1
        units[segment], starts[segment] = unit, t
    first_segment[n] = segment


@kernel
def decode(
    loop: Loop, gaussians: Gaussians, tiles: Tiles, frames: FloatArray, first_frame: IntArray
) -> Paths:
    """Return the best sequence of units in each utterance, scoring one utterance at a time."""
    scores, paths = _room(loop, first_frame)
    for n in range(len(first_frame) - 2, -1, -1):
        emissions = score(tiles, expand(gaussians, frames[first_frame[n] : first_frame[n + 1]]))
        _find_path(loop, emissions, scores, paths, n)
    return paths


@kernel
def search(loop: Loop, log_likelihoods: FloatArray, first_frame: IntArray) -> Paths:
    """Return the same for frames that are scored already, in rows as `score` pads them."""
    scores, paths = _room(loop, first_frame)
    for n in range(len(first_frame) - 2, -1, -1):
        _find_path(loop, log_likelihoods[first_frame[n] : first_frame[n + 1]], scores, paths, n)
    return paths


@kernel
def score_segments(loop: Loop, log_likelihoods: FloatArray, first_frame: IntArray) -> FloatArray:
    """Return the score of the best path through each scored unit alone, over each whole segment.

    The shape is (segments, scored). A unit too long for a segment scores under IMPOSSIBLE / 2.
    """
    states, units = len(loop.exits), loop.scored
    totals = np.full((len(first_frame) - 1, units), IMPOSSIBLE, log_likelihoods.dtype)
    before = np.empty((states + 1, units), log_likelihoods.dtype)
    now = np.empty_like(before)
    for n in range(len(totals)):
        before[:states], before[states] = IMPOSSIBLE, 0
        for t in range(first_frame[n], first_frame[n + 1]):
            now[:] = IMPOSSIBLE
            for j in range(states):
                into, emitted = now[j], log_likelihoods[t, loop.columns[j] :]
                for arc in range(loop.first_arc[j], loop.first_arc[j + 1]):
                    origin, weights = before[loop.arc_sources[arc]], loop.arc_weights[arc]
                    for u in range(units):
                        into[u] = max(into[u], origin[u] + weights[u] + emitted[u])
            before, now = now, before
        for j in range(states):
            for u in range(units):
                totals[n, u] = max(totals[n, u], before[j, u] + loop.exits[j, u])
    return totals
