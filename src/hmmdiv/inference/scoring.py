"""Errors of a hypothesis against its reference, by unit-cost edit distance."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from hmmdiv.symbols import NON_SPEECH


class Errors(NamedTuple):
    """Counts along one cheapest alignment. Their sum is the same along every such alignment."""

    substitutions: int
    deletions: int
    insertions: int


def scored_phones(phones: Sequence[str], folding: Mapping[str, str]) -> list[str]:
    """The phones as they are scored: folded, and without silence or what folds to nothing."""
    folded = (folding.get(phone, phone) for phone in phones)
    return [phone for phone in folded if phone and phone not in NON_SPEECH]


def count_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> Errors:
    """Substitutions, deletions and insertions that turn the reference into the hypothesis."""
    tags = [edit[0] for edit in Levenshtein.editops(reference, hypothesis).as_list()]
    return Errors(tags.count("replace"), tags.count("delete"), tags.count("insert"))


class Scored(NamedTuple):
    """One utterance's phones as they are scored, and its errors."""

    reference: list[str]
    hypothesis: list[str]
    errors: Errors


class Scorer:
    """The references of some utterances, against which any number of recognisers are scored."""

    def __init__(self, said: Iterable[Sequence[str]], folding: Mapping[str, str]) -> None:
        self._references = [scored_phones(phones, folding) for phones in said]
        self._folding = folding

    def score(self, heard: Iterable[Sequence[str]]) -> list[Scored]:
        """`heard` has a hypothesis for each reference, in the same order."""
        hypotheses = (scored_phones(phones, self._folding) for phones in heard)
        pairs = zip(self._references, hypotheses, strict=True)
        return [Scored(*pair, count_errors(*pair)) for pair in pairs]


def accuracy(scored: Sequence[Scored]) -> float:
    """100 × (N − S − D − I) / N, over all the utterances together."""
    wrong = sum(sum(one.errors) for one in scored)
    return 100 * (1 - wrong / max(1, sum(len(one.reference) for one in scored)))


def aligned_pairs(reference: Sequence[str], hypothesis: Sequence[str]) -> list[tuple[str, str]]:
    """(said, heard) along the alignment that `count_errors` counts; "" is the missing side."""
    pairs: list[tuple[str, str]] = []
    for block in Levenshtein.opcodes(reference, hypothesis):
        said = reference[block.src_start : block.src_end]
        heard = hypothesis[block.dest_start : block.dest_end]
        pairs.extend(zip_longest(said, heard, fillvalue=""))
    return pairs
