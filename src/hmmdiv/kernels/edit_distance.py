"""Edit distance from a string to the nearest path through a series of alternatives."""

from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import IntArray
from hmmdiv.kernels.compiled import kernel

_ORIGIN_BITS = 32
_ORIGIN = (1 << _ORIGIN_BITS) - 1


class Alternatives(NamedTuple):
    """One utterance as a series of W words, with P pronunciations in all."""

    first_pronunciation: IntArray  # (W + 1,)
    first_phone: IntArray  # (P + 1,)
    phones: IntArray


def nearest_pronunciations(alternatives: Alternatives, hypothesis: IntArray) -> list[int]:
    """Which pronunciation each word takes on the path with the fewest errors.

    Of paths that tie, one with the fewest words not in their first pronunciation is taken.
    """
    width = len(hypothesis) + 1
    origins = np.empty((len(alternatives.first_pronunciation) - 1, width), np.int32)
    _search(*alternatives, hypothesis, origins, np.empty((3, width), np.int64))
    return list(origins[:, 0].tolist())


@kernel
def _search(
    first_pronunciation: IntArray,
    first_phone: IntArray,
    phones: IntArray,
    hypothesis: IntArray,
    origins: IntArray,
    rows: IntArray,
) -> None:
    """Levenshtein's recursion, with a minimum over pronunciations at the end of each word.

    A cell holds its cost in the high bits, and in the low ones its origin: the pronunciation, and
    the place in the hypothesis where the word began. So a minimum carries the origin along.
    Leaves each word's pronunciation in origins[:, 0].
    """
    words, width = origins.shape
    departure = 1 << _ORIGIN_BITS
    error = (words + 1) * departure
    entry, row, best = 0, 1, 2
    for j in range(width):
        rows[entry, j] = j * error
    for w in range(words):
        for k in range(first_pronunciation[w + 1] - first_pronunciation[w]):
            for j in range(width):
                rows[row, j] = rows[entry, j] + (k > 0) * departure + k * width + j
            p = first_pronunciation[w] + k
            for i in range(first_phone[p], first_phone[p + 1]):
                diagonal = rows[row, 0]
                left = rows[row, 0] = diagonal + error
                for j in range(1, width):
                    matched = diagonal + (phones[i] != hypothesis[j - 1]) * error
                    diagonal = rows[row, j]
                    skipped = (diagonal if diagonal < left else left) + error
                    left = rows[row, j] = matched if matched < skipped else skipped
            for j in range(width):
                if k == 0 or rows[row, j] < rows[best, j]:
                    rows[best, j] = rows[row, j]
        for j in range(width):
            origins[w, j] = rows[best, j] & _ORIGIN
            rows[entry, j] = rows[best, j] & ~_ORIGIN
    j = width - 1
    for w in range(words - 1, -1, -1):
        origin = origins[w, j]
        origins[w, 0], j = origin // width, origin % width
