"""Models of whole words and phrases, joined from the models of their phones."""

from collections.abc import Sequence
from functools import reduce

import numpy as np

from hmmdiv.corpus.manifest import Word
from hmmdiv.model.hmm import shortfall
from hmmdiv.model.model_set import ModelSet, Topology


def word_model(models: ModelSet, words: Sequence[Word]) -> Topology:
    """Return the chain of the words in turn, each in any of its pronunciations with equal chance.

    It emits at least one frame, even if every phone may be skipped.
    """

    def pronounced(phones: str) -> Topology:
        return reduce(_in_series, (models.topologies[phone] for phone in phones.split()))

    # Sorted, so that homophones have one model however the lexicon orders their pronunciations.
    parts = [_in_parallel([*map(pronounced, sorted({*word.pronunciations}))]) for word in words]
    chain = reduce(_in_series, parts)
    return chain._replace(start=chain.start / chain.start.sum())


def _in_series(first: Topology, second: Topology) -> Topology:
    states, _, transitions = _in_parallel([first, second])
    size = len(first.states)
    transitions[:size, size:] = np.outer(shortfall(first.transitions), second.start)
    start = np.concatenate([first.start, shortfall(first.start) * second.start])
    return Topology(states, start, transitions)


def _in_parallel(chains: Sequence[Topology]) -> Topology:
    states = np.concatenate([chain.states for chain in chains])
    transitions, first = np.zeros((len(states), len(states))), 0
    for chain in chains:
        own = slice(first, first := first + len(chain.states))
        transitions[own, own] = chain.transitions
    return Topology(states, np.concatenate([c.start for c in chains]) / len(chains), transitions)
