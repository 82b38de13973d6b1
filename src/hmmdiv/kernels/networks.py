"""From a network of models to the graph of their states."""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.kernels.compiled import kernel
from hmmdiv.kernels.trellis import START, Graph

NOTHING = -1


class PackedChains(NamedTuple):
    """The Markov chains of numbered models, end to end.

    A model of S states has an (S + 1, S + 1) matrix: its last row holds the start, its last column
    the exits, and its corner the skip.
    """

    first_state: IntArray  # (models + 1,) into states
    states: IntArray  # each state's pdf, as an index into the set's mixtures
    first_transition: IntArray  # (models + 1,) into log_transitions
    log_transitions: Float64Array


class Network(NamedTuple):
    """Units, each an instance of a model, and the links between them."""

    units: IntArray  # (U,) model numbers
    links: IntArray  # (L, 3) source or START; target or U; the model skipped between, or NOTHING
    log_weights: Float64Array  # (L,)


class Expansion(NamedTuple):
    """A network's graph of states, with the pdfs and transitions that its parts come from."""

    graph: Graph
    states: IntArray  # the pdf of each column of log-likelihoods that the graph needs
    first_node: IntArray  # (U + 1,)
    transitions: IntArray  # (A, 3) the entries of log_transitions in each arc, or NOTHING


@kernel
def expand_network(network: Network, chains: PackedChains, pdf_count: int) -> Expansion:
    """Replace each unit by its states, and each link by arcs from every exit to every start."""
    units, links, link_weights = network
    first_state, model_states, first_transition, log_transitions = chains
    first_node = np.zeros(len(units) + 1, np.int64)
    for unit, model in enumerate(units):
        first_node[unit + 1] = first_node[unit] + first_state[model + 1] - first_state[model]
    nodes = first_node[-1]

    columns, states = np.empty(nodes, np.int64), np.empty(pdf_count, np.int64)
    column_of, used = np.full(pdf_count, NOTHING), 0
    for unit, model in enumerate(units):
        for i in range(first_node[unit + 1] - first_node[unit]):
            state = model_states[first_state[model] + i]
            if column_of[state] == NOTHING:
                column_of[state], states[used] = used, state
                used += 1
            columns[first_node[unit] + i] = column_of[state]

    # The first round only counts the arcs. A unit's own transitions are one more kind of link.
    arcs = 0
    for writing in range(2):
        sources, targets = np.empty(arcs, np.int64), np.empty(arcs, np.int64)
        log_weights, transitions = np.empty(arcs), np.empty((arcs, 3), np.int64)
        arcs = 0
        for link in range(len(links) + len(units)):
            inside = link >= len(links)
            source = target = link - len(links)
            skip, link_weight = NOTHING, 0.0
            if not inside:
                source, target, link_weight = links[link, 0], links[link, 1], link_weights[link]
                if links[link, 2] != NOTHING:
                    skip = first_transition[links[link, 2] + 1] - 1
            begins, ends = source == START, target == len(units)
            leaving = 1 if begins else first_node[source + 1] - first_node[source]
            entering = 1 if ends else first_node[target + 1] - first_node[target]
            for i in range(leaving):
                for j in range(entering):
                    out = into = NOTHING
                    if not begins:
                        row = first_transition[units[source]] + i * (leaving + 1)
                        out = row + (j if inside else leaving)
                    if not (ends or inside):
                        into = first_transition[units[target]] + entering * (entering + 1) + j
                    log_weight = link_weight
                    for entry in (out, skip, into):
                        if entry != NOTHING:
                            log_weight += log_transitions[entry]
                    if log_weight == -np.inf:
                        continue
                    if writing:
                        sources[arcs] = START if begins else first_node[source] + i
                        targets[arcs], log_weights[arcs] = first_node[target] + j, log_weight
                        transitions[arcs, 0], transitions[arcs, 1] = out, skip
                        transitions[arcs, 2] = into
                    arcs += 1
    graph = Graph(columns, sources, targets, log_weights)
    return Expansion(graph, states[:used], first_node, transitions)
