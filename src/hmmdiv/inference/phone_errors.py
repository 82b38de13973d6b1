"""Errors of a hypothesis against one string of phones, by unit-cost edit distance."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from rapidfuzz.distance import Levenshtein


class Errors(NamedTuple):
    """Counts along one cheapest alignment. Their sum is the same along every such alignment."""

    substitutions: int
    deletions: int
    insertions: int


def count_errors(reference: Sequence[str], hypothesis: Sequence[str]) -> Errors:
    """Substitutions, deletions and insertions that turn the reference into the hypothesis."""
    tags = [edit[0] for edit in Levenshtein.editops(reference, hypothesis).as_list()]
    return Errors(tags.count("replace"), tags.count("delete"), tags.count("insert"))


def aligned_pairs(reference: Sequence[str], hypothesis: Sequence[str]) -> list[tuple[str, str]]:
    """(reference, hypothesis) phones along the alignment of `count_errors`; "" is a gap."""
    pairs: list[tuple[str, str]] = []
    for block in Levenshtein.opcodes(reference, hypothesis):
        spoken = reference[block.src_start : block.src_end]
        recognised = hypothesis[block.dest_start : block.dest_end]
        pairs.extend(zip_longest(spoken, recognised, fillvalue=""))
    return pairs


def percent_accuracy(errors: ArrayLike, reference_phones: ArrayLike) -> Any:
    """100 × (N − S − D − I) / N, for numbers or arrays. NaN where N is 0."""
    phones = np.asarray(reference_phones, float)
    return 100 * (phones - np.asarray(errors)) / np.where(phones > 0, phones, np.nan)
