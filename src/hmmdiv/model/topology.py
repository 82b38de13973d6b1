"""The Markov chains that training starts from."""

from dataclasses import replace

import numpy as np

from hmmdiv.model.model_set import ModelSet, Topology
from hmmdiv.settings.recipe import ModelSettings
from hmmdiv.symbols import PAUSE, SILENCE

SELF_LOOP = 0.6
JUMP = 0.1
"""The first guess at jumping over a state, where that is allowed."""

# The HTK Book's tutorial gives these, and silence's shape.
PAUSE_PROBABILITY = 0.3
_PAUSE_SELF_LOOP = 0.8
_SILENCE_JUMP = 0.2


def left_to_right(settings: ModelSettings, first_state: int) -> Topology:
    """A phone's chain, over the tied states from `first_state` on."""
    states = first_state + np.repeat(np.arange(settings.states), settings.chain)
    size = len(states)
    jump = JUMP if settings.skips else 0.0
    transitions = (
        SELF_LOOP * np.eye(size)
        + (1 - SELF_LOOP - jump) * np.eye(size, k=1)
        + jump * np.eye(size, k=2)
    )
    return Topology(states, np.eye(size)[0], transitions)


def with_pauses(models: ModelSet) -> ModelSet:
    """Let silence go back and skip, and add the optional pause, tied to silence's centre."""
    states, start, transitions = models.topologies[SILENCE]
    transitions = transitions.copy()
    for source, target in ((0, -1), (-1, 0)):
        transitions[source] *= 1 - _SILENCE_JUMP
        transitions[source, target] += _SILENCE_JUMP
    pause = Topology(
        states[[len(states) // 2]], np.array([PAUSE_PROBABILITY]), np.array([[_PAUSE_SELF_LOOP]])
    )
    added = {SILENCE: Topology(states, start, transitions), PAUSE: pause}
    return replace(models, topologies={**models.topologies, **added})
