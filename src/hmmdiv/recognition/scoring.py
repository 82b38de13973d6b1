"""Errors of a hypothesis against its reference, by unit-cost edit distance."""

from collections.abc import Mapping, Sequence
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
    tags = [tag for tag, _, _ in Levenshtein.editops(reference, hypothesis).as_list()]
    return Errors(tags.count("replace"), tags.count("delete"), tags.count("insert"))


def aligned_pairs(reference: Sequence[str], hypothesis: Sequence[str]) -> list[tuple[str, str]]:
    """(said, heard) along the alignment that `count_errors` counts; "" is the missing side."""
    pairs: list[tuple[str, str]] = []
    for block in Levenshtein.opcodes(reference, hypothesis):
        said = reference[block.src_start : block.src_end]
        heard = hypothesis[block.dest_start : block.dest_end]
        pairs.extend(zip_longest(said, heard, fillvalue=""))
    return pairs
