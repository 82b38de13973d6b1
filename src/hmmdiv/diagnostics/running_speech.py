"""All of a group's phones as one HMM, so that the closed forms of one apply to running speech."""

import numpy as np

from hmmdiv.model.hmm import Hmm, shortfall
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH


def running_speech(models: ModelSet) -> Hmm:
    """Return one HMM of all the phones, linked by the bigram with silence left out."""
    assert models.bigram is not None
    names, log_probabilities = models.bigram
    spoken = [index for index, name in enumerate(names) if name not in NON_SPEECH]
    chains = [models.topologies[names[index]] for index in spoken]
    # The last row is an utterance's start.
    following = np.exp(log_probabilities[np.ix_([*spoken, -1], spoken)])
    following /= following.sum(axis=1, keepdims=True)

    owners = np.repeat(np.arange(len(chains)), [len(chain.states) for chain in chains])
    entering = following[:, owners] * np.concatenate([chain.start for chain in chains])
    exits = np.concatenate([shortfall(chain.transitions) for chain in chains])
    transitions = exits[:, None] * entering[owners]
    for owner, chain in enumerate(chains):
        transitions[np.ix_(owners == owner, owners == owner)] += chain.transitions
    pdfs = np.concatenate([chain.states for chain in chains])
    return Hmm(entering[-1], transitions, *models.mixtures.take(pdfs))
