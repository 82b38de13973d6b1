from itertools import pairwise, product

import numpy as np
import pytest
import textbook
from scipy.linalg import block_diag
from scipy.special import logsumexp
from textbook import speech_of, words_of

from hmmdiv import Hmm, load_models
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.model.mixtures import concatenate_mixtures
from hmmdiv.model.topology import with_pauses


def in_a_row(hmms):
    """One HMM that passes through each of the given ones."""
    transitions, first = block_diag(*(hmm.transitions for hmm in hmms)), 0
    for left, right in pairwise(hmms):
        end = first + left.states
        transitions[first:end, end : end + right.states] = np.outer(
            left.exits, right.start / right.start.sum()
        )
        first = end
    start = np.pad(hmms[0].start, (0, len(transitions) - hmms[0].states))
    return Hmm(start, transitions, *concatenate_mixtures([hmm.mixtures for hmm in hmms]))


def test_a_network_sums_over_every_pronunciation_and_pause(tiny):
    models = with_pauses(load_models(tiny / "after.mmf"))
    frames = read_features(tiny / "u1.mfc")
    scores = []
    for first, pause, second in product(["S IY", "S IY IY"], ["", "sp"], ["M AA M UW S", "M UW S"]):
        hmm = in_a_row([models[name] for name in f"sil {first} {pause} {second} sil".split()])
        scores.append(hmm.log_likelihood(frames) + np.log((0.3 if pause else 0.7) / 4))
    words = words_of("S IY/S IY IY", "M AA M UW S/M UW S")
    (found,) = TranscribedDataset(speech_of([words], [frames])).map(models, lambda p: p.found)
    assert found.log_likelihoods[0] == pytest.approx(logsumexp(scores), abs=5e-3)


def test_state_posteriors_of_speech_equal_the_unpruned_ones(tiny):
    models, frames = load_models(tiny / "before.mmf"), read_features(tiny / "u2.mfc")
    names = [row[0] for row in textbook.read_labels(tiny / "labels.mlf")["u3"]]  # the wrong words
    pool = np.concatenate([models.topologies[name].states for name in names])
    expected = in_a_row([models[name] for name in names]).posteriors(frames) @ np.eye(18)[pool]
    data = TranscribedDataset(speech_of([words_of(*names[1:-1])], [frames]))
    (occupancy,) = data.map(models, lambda p: p.found.occupancy)
    found = np.zeros_like(expected)
    found[occupancy.frames, occupancy.states] = occupancy.posteriors
    np.testing.assert_allclose(found, expected, atol=2e-4)
