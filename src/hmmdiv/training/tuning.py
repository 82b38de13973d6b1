"""The bigram weight and penalty, chosen on training speakers that the models never heard."""

import math
from collections.abc import Callable, Sequence
from itertools import product

from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.splits import lot
from hmmdiv.errors import InputError

HELD_OUT_SHARE = 0.25
_STEPS = (4, 2, 1)

Point = tuple[float, float]
"""A bigram weight and an insertion penalty."""


def held_out_speakers(training: Sequence[Utterance], seed: int) -> set[str]:
    """A quarter of each group's speakers, rounded up, but never a group's last."""
    groups: dict[str, set[str]] = {}
    for utterance in training:
        groups.setdefault(utterance.group, set()).add(utterance.speaker)
    held: set[str] = set()
    for speakers in groups.values():
        for speaker in sorted(speakers, key=lambda name: lot(seed, f"held out {name}")):
            wanted = len(speakers & held) < math.ceil(HELD_OUT_SHARE * len(speakers))
            if wanted and all(others - held - {speaker} for others in groups.values()):
                held.add(speaker)
    if not held:
        raise InputError(
            "recognition.tune needs a group with two training speakers, so that one can be held "
            "out. Merge groups, or turn it off."
        )
    return held


def climb(accuracy: Callable[[Point], float], start: Point) -> list[tuple[Point, float]]:
    """Move to the best of the eight neighbours, in ever smaller steps. All tried, best first."""
    tried = {start: accuracy(start)}
    for step in _STEPS:
        centre = None
        while centre != (best := max(tried, key=tried.__getitem__)):
            centre = best
            for across, down in product((-step, 0, step), repeat=2):
                point = (best[0] + across, best[1] + down)
                if point[0] >= 0 and point not in tried:
                    tried[point] = accuracy(point)
    return sorted(tried.items(), key=lambda item: -item[1])
