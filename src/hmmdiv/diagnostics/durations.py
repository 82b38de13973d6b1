"""How long phones and states last, by their models and in aligned speech (Bilmes, section 4.7)."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from hmmdiv.inference.align import Alignment
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH

LONGEST = 100
"""A second. The last duration stands for itself and all longer ones."""


class Duration(NamedTuple):
    """The probability that a phone lasts so many frames, and how many of its tokens do."""

    phone: str
    frames: int
    probability: float
    tokens: int


class State(NamedTuple):
    """One state of one phone, counted from 1. A chain of tied copies is one state."""

    phone: str
    state: int
    stationary: float
    expected_visits: float
    tokens: int
    aligned_frames: int


class DurationHistogram:
    """Counts of the phones' durations and the states' frames in some alignments."""

    def __init__(self, models: ModelSet, alignments: Iterable[Alignment]) -> None:
        self._models = models.select(name for name in models if name not in NON_SPEECH)
        self._lengths: Counter[tuple[str, int]] = Counter()
        self._tokens: Counter[str] = Counter()
        self._frames = np.zeros(len(models.mixtures.weights), np.int64)
        for segments, states, _ in alignments:
            self._lengths.update((s.name, min(s.end - s.start, LONGEST)) for s in segments)
            self._tokens.update(s.name for s in segments)
            self._frames += np.bincount(states, minlength=len(self._frames))

    def durations(self) -> Iterator[Duration]:
        """Yield each phone's exact distribution of durations, with the tokens of each length."""
        for phone, hmm in self._models.items():
            shorter = hmm.duration_distribution(LONGEST - 1)
            probabilities = [*shorter[1:].tolist(), max(1 - float(shorter.sum()), 0.0)]
            for frames, probability in enumerate(probabilities, 1):
                yield Duration(phone, frames, probability, self._lengths[phone, frames])

    def states(self) -> Iterator[State]:
        """Yield each state's stationary probability, expected visits and aligned frames."""
        for phone, hmm in self._models.items():
            pdfs = self._models.topologies[phone].states
            stationary, visits = hmm.stationary_distribution(), hmm.expected_visits()
            for number, state in enumerate(dict.fromkeys(pdfs.tolist()), 1):
                share, frames = (float(each[pdfs == state].sum()) for each in (stationary, visits))
                tokens, aligned = self._tokens[phone], int(self._frames[state])
                yield State(phone, number, share, frames, tokens, aligned)
