"""The phone bigram, estimated from transcripts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np

from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.transcripts import pieces
from hmmdiv.model.model_set import Bigram, ModelSet
from hmmdiv.model.topology import PAUSE_PROBABILITY
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.symbols import NON_SPEECH, SILENCE

_EDGE = ""  # the start or the end of an utterance


def estimate_bigram(utterances: Iterable[Utterance], phones: Sequence[str] | None = None) -> Bigram:
    """Return a Witten-Bell bigram over the reference phones, or the given ones, and silence.

    Transcripts do not mark pauses, so each word boundary counts as a fraction of one.
    """
    within: Counter[tuple[str, str]] = Counter()
    across: Counter[tuple[str, str]] = Counter()
    for utterance in utterances:
        words = [pronunciations[0].split() for _, pronunciations in pieces(utterance.words)]
        if words:
            within.update([(_EDGE, words[0][0]), (words[-1][-1], _EDGE)])
            within.update(pair for word in words for pair in pairwise(word))
            across.update((left[-1], right[0]) for left, right in pairwise(words))
    seen = {phone for pair in within + across for phone in pair} if phones is None else set(phones)
    names = [*sorted(seen - {_EDGE, SILENCE}), SILENCE]
    index = {name: position for position, name in enumerate([*names, _EDGE])}

    counts, boundaries = np.zeros((2, len(index), len(index)))
    for matrix, pairs in ((counts, within), (boundaries, across)):
        for (left, right), count in pairs.items():
            if left in index and right in index:
                matrix[index[left], index[right]] = count
    silence = index[SILENCE]
    counts += (1 - PAUSE_PROBABILITY) * boundaries
    counts[:, silence] += PAUSE_PROBABILITY * boundaries.sum(axis=1)
    counts[silence] += PAUSE_PROBABILITY * boundaries.sum(axis=0)

    unigram = (counts.sum(axis=0) + 1) / (counts.sum() + len(index))
    kinds = np.maximum(np.count_nonzero(counts, axis=1), 1)[:, None]
    smoothed = (counts + kinds * unigram) / (counts.sum(axis=1, keepdims=True) + kinds)
    return Bigram(names, np.log(smoothed))


def uniform_bigram(phones: Sequence[str]) -> Bigram:
    """Return the bigram in which every phone is equally likely after every other."""
    size = len(phones) + 1
    return Bigram(phones, np.full((size, size), -np.log(size)))


def chosen_bigram(
    models: ModelSet, settings: RecognitionSettings, training: Iterable[Utterance]
) -> Bigram:
    """Return the bigram that the settings ask for. A shared one is estimated on `training`."""
    assert models.bigram is not None
    if settings.bigram == "shared":
        return estimate_bigram(training, models.bigram.phones)
    return uniform_bigram(models.bigram.phones) if settings.bigram == "none" else models.bigram


def perplexity(bigram: Bigram, utterances: Iterable[Utterance]) -> float:
    """Return the perplexity of the reference phones that the bigram knows, silence summed out."""
    probabilities = np.exp(bigram.log_probabilities)
    silent = [position for position, name in enumerate(bigram.phones) if name in NON_SPEECH]
    staying = np.eye(len(silent)) - probabilities[np.ix_(silent, silent)]
    probabilities += probabilities[:, silent] @ np.linalg.solve(staying, probabilities[silent])
    index, edge = {name: i for i, name in enumerate(bigram.phones)}, len(bigram.phones)
    # One edge between two utterances is the end of the first and the start of the second.
    sequence = [edge]
    for utterance in utterances:
        sequence += [*(index[phone] for phone in utterance.phones if phone in index), edge]
    return float(np.exp(-np.log(probabilities[sequence[:-1], sequence[1:]]).mean()))
