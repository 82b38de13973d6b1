"""Errors of hypotheses against transcripts in which a word may have several pronunciations."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from hmmdiv.arrays import IntArray
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.phone_errors import Errors, count_errors, percent_accuracy
from hmmdiv.kernels.edit_distance import Alternatives, nearest_pronunciations
from hmmdiv.symbols import NON_SPEECH

Pronunciations = Sequence[tuple[str, ...]]
"""One word's, the first-listed first."""


def scored_phones(phones: Sequence[str], folding: Mapping[str, str]) -> list[str]:
    """The phones as they are scored: folded, and without silence or what folds to nothing."""
    folded = (folding.get(phone, phone) for phone in phones)
    return [phone for phone in folded if phone and phone not in NON_SPEECH]


class Scored(NamedTuple):
    """One utterance's phones as they are scored, and its errors."""

    reference: list[str]
    """Each word in the pronunciation that was scored."""
    hypothesis: list[str]
    errors: Errors
    reference_phones: int
    """N: the length of the first-listed pronunciations, which is the same for every model."""


class Scorer:
    """The references of some utterances, against which any number of recognisers are scored.

    Errors are the fewest over the words' pronunciations, as with sclite's alternatives. With
    `pronunciations="first"`, only the first-listed one is right.
    """

    def __init__(
        self,
        utterances: Iterable[Utterance],
        folding: Mapping[str, str],
        pronunciations: Literal["any", "first"] = "any",
    ) -> None:
        allowed = slice(1 if pronunciations == "first" else None)

        @cache
        def folded(*listed: str) -> Pronunciations:
            each = (tuple(scored_phones(text.split(), folding)) for text in listed[allowed])
            return list(dict.fromkeys(each))

        self._folding = folding
        self._references = [
            _Reference([folded(*word.pronunciations) for word in utterance.words])
            for utterance in utterances
        ]

    def score(self, hypotheses: Iterable[Sequence[str]]) -> list[Scored]:
        """The errors of a hypothesis for each utterance, given in the utterances' order."""
        return [
            reference.score(scored_phones(phones, self._folding))
            for reference, phones in zip(self._references, hypotheses, strict=True)
        ]


def accuracy(scored: Sequence[Scored]) -> float:
    """100 × (N − S − D − I) / N, over all the utterances together. NaN if N is 0."""
    errors = sum(sum(one.errors) for one in scored)
    return float(percent_accuracy(errors, sum(one.reference_phones for one in scored)))


class _Reference:
    """One utterance's words, ready to be scored many times."""

    def __init__(self, words: Sequence[Pronunciations]) -> None:
        self._first = [phone for word in words for phone in word[0]]
        self._words = words
        self._alternatives = None
        if any(len(word) > 1 for word in words):
            pronunciations = list(chain(*words))
            phones = list(chain(*pronunciations))
            self._codes = {phone: code for code, phone in enumerate(dict.fromkeys(phones))}
            self._alternatives = Alternatives(
                np.cumsum([0, *map(len, words)]),
                np.cumsum([0, *map(len, pronunciations)]),
                self._encoded(phones),
            )

    def score(self, hypothesis: list[str]) -> Scored:
        reference = self._first
        if self._alternatives is not None:
            chosen = nearest_pronunciations(self._alternatives, self._encoded(hypothesis))
            if any(chosen):
                pairs = zip(self._words, chosen, strict=True)
                reference = [phone for word, which in pairs for phone in word[which]]
        return Scored(reference, hypothesis, count_errors(reference, hypothesis), len(self._first))

    def _encoded(self, phones: Sequence[str]) -> IntArray:
        return np.array([self._codes.get(phone, -1) for phone in phones], np.int64)
