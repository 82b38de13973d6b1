"""The E-step: posteriors of states and of their components, and the sums that they weight."""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, FloatArray, IntArray
from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.gaussians import Gaussians, score, tile
from hmmdiv.kernels.networks import NOTHING, Network, PackedChains, expand_network
from hmmdiv.kernels.trellis import MAX_CELLS, lay_out, traverse

LEAST_POSTERIOR = 1e-5
"""Smaller posteriors are left out of the statistics. HERest's threshold is 4.5e-5."""


class Networks(NamedTuple):
    """The networks of several utterances, end to end."""

    first_unit: IntArray  # (utterances + 1,)
    first_link: IntArray  # (utterances + 1,)
    units: IntArray
    links: IntArray
    log_weights: Float64Array


class Occupancy(NamedTuple):
    """The state posteriors that are not negligible, in the order of the frames."""

    frames: IntArray
    states: IntArray
    posteriors: FloatArray


class Expectation(NamedTuple):
    """The results of forward-backward on several utterances."""

    log_likelihoods: Float64Array  # of each utterance; −inf if its network has no path
    occupancy: Occupancy
    transition_counts: Float64Array  # laid out as PackedChains.log_transitions


@kernel
def _grown(array: np.ndarray, size: int) -> np.ndarray:
    larger = np.empty(size, array.dtype)
    for index in range(len(array)):
        larger[index] = array[index]
    return larger


@kernel
def expect(
    networks: Networks,
    chains: PackedChains,
    gaussians: Gaussians,
    expanded: FloatArray,
    first_frame: IntArray,
    acoustic_scale: float,
    backward: bool,
) -> Expectation:
    """Run forward-backward on each utterance, scoring only the states in its network."""
    lanes, least = simd.lanes_of(expanded), simd.fill(expanded, LEAST_POSTERIOR)
    log_likelihoods = np.empty(len(first_frame) - 1)
    transition_counts = np.zeros(len(chains.log_transitions))
    room, count = 6 * len(expanded), 0
    frames, states = np.empty(room, np.int32), np.empty(room, np.int32)
    weights = np.empty(room, expanded.dtype)

    for u in range(len(log_likelihoods)):
        links = slice(networks.first_link[u], networks.first_link[u + 1])
        units = networks.units[networks.first_unit[u] : networks.first_unit[u + 1]]
        network = Network(units, networks.links[links], networks.log_weights[links])
        graph, needed, _, transitions = expand_network(network, chains, len(gaussians.coefficients))
        emissions = score(tile(gaussians, needed), expanded[first_frame[u] : first_frame[u + 1]])
        if acoustic_scale != 1:
            for at in range(0, emissions.size, lanes):
                scaled = simd.load(emissions, at) * simd.fill(emissions, acoustic_scale)
                simd.store(emissions, at, scaled)
        # Given literal constants, numba would compile a second copy of `traverse`.
        viterbi, max_cells = bool(np.bool_(False)), int(np.int64(MAX_CELLS))
        found = traverse(lay_out(graph, expanded), emissions, viterbi, backward, max_cells)
        log_likelihoods[u], posteriors = found.log_likelihood, found.posteriors

        for arc in range(len(transitions)):
            for part in range(3):
                if transitions[arc, part] != NOTHING:
                    transition_counts[transitions[arc, part]] += found.arc_counts[arc]
        width, t = posteriors.shape[1], 0
        while t < len(posteriors):
            if count + width > room:
                room = 2 * room + width
                frames, states = _grown(frames, room), _grown(states, room)
                weights = _grown(weights, room)
            while t < len(posteriors) and count + width <= room:
                for first in range(0, len(needed), lanes):
                    holders = simd.lanes_above(simd.load(posteriors, t * width + first), least)
                    while holders:
                        column = first + simd.lowest_bit(holders)
                        frames[count], states[count] = first_frame[u] + t, needed[column]
                        weights[count] = posteriors[t, column]
                        count += 1
                        holders &= holders - 1
                t += 1
    occupancy = Occupancy(frames[:count], states[:count], weights[:count])
    return Expectation(log_likelihoods, occupancy, transition_counts)


@kernel
def component_posteriors(
    gaussians: Gaussians, expanded: FloatArray, occupancy: Occupancy
) -> FloatArray:
    """Return the posteriors of the M components of N occupied states, in shape (M, at least N)."""
    coefficients = gaussians.coefficients
    _, components, width = coefficients.shape
    lanes, count = simd.lanes_of(expanded), len(occupancy.frames)
    stride = lanes * (count // lanes + 1)
    posteriors = np.zeros((components, stride), expanded.dtype)
    if components > 1:
        for n in range(count):
            frame, state = occupancy.frames[n] * width, occupancy.states[n] * components * width
            for m in range(components):
                product = simd.fill(expanded, 0)
                for w in range(0, width, lanes):
                    row = simd.load(coefficients, state + m * width + w)
                    product = simd.multiply_add(row, simd.load(expanded, frame + w), product)
                posteriors[m, n] = simd.total(product)

    of_states = np.zeros(stride, expanded.dtype)
    for n in range(count):
        of_states[n] = occupancy.posteriors[n]
    for n in range(0, stride, lanes):
        top, summed = simd.load(posteriors, n), simd.fill(posteriors, 0)
        for m in range(1, components):
            top = simd.maximum(top, simd.load(posteriors, m * stride + n))
        for m in range(components):
            likelihood = simd.exp(simd.load(posteriors, m * stride + n) - top)
            simd.store(posteriors, m * stride + n, likelihood)
            summed = summed + likelihood
        factor = simd.load(of_states, n) / summed
        for m in range(components):
            at = m * stride + n
            simd.store(posteriors, at, simd.load(posteriors, at) * factor)
    return posteriors


@kernel
def moments(
    expanded: FloatArray, occupancy: Occupancy, posteriors: FloatArray, pdf_count: int
) -> Float64Array:
    """Return the posterior-weighted sum of [z, z², 1] for every Gaussian, in shape (K, M, W)."""
    components, width = len(posteriors), expanded.shape[1]
    sums, frame = np.zeros((pdf_count, components, width)), np.empty(width)
    lanes, current = simd.lanes_of(sums), -1
    chosen = np.empty(components, np.int64)
    for n in range(len(occupancy.frames)):
        if occupancy.frames[n] != current:
            current = occupancy.frames[n]
            for w in range(0, width, lanes):
                simd.store(frame, w, simd.load_as(sums, expanded, current * width + w))
        count = 0
        for m in range(components):  # without a branch, which would be mispredicted half the time
            chosen[np.uint64(count)] = m
            count += posteriors[m, n] > LEAST_POSTERIOR
        for k in range(count):
            m = chosen[k]
            posterior = simd.fill(sums, posteriors[m, n])
            row = (occupancy.states[n] * components + m) * width
            for w in range(0, width, lanes):
                added = simd.multiply_add(posterior, simd.load(frame, w), simd.load(sums, row + w))
                simd.store(sums, row + w, added)
    return sums
