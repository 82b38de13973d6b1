"""Which cells of a breakdown may be shared, so that each speaker stays hidden among others.

speakers.tsv has every speaker's counts. So a reader can work out which pseudonyms make up a cell,
which are in no cell, and which are in two columns' cells at once. It is not enough to drop small
cells: every set of speakers that the tables tell apart must be large enough.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

LEAST_SPEAKERS = 3
"""With two, each could work out the other's result."""

_SEVERAL = object()


class Share(NamedTuple):
    """One speaker's test speech in one cell. A missing value is empty."""

    speaker: str
    group: str
    value: str


class Crowds:
    """The sets of speakers that the shared tables cannot tell apart. Each column divides them."""

    def __init__(self, memberships: Iterable[tuple[str, str]]) -> None:
        groups = defaultdict(set)
        for speaker, group in memberships:
            groups[speaker].add(group)
        self._crowd: dict[str, Hashable] = {name: frozenset(own) for name, own in groups.items()}

    def reveal(self, shares: set[Share]) -> set[Share]:
        """Returns those of a column's shares that may be shown, and notes what they tell."""
        shown = {share for share in shares if share.value}
        while True:
            shown = in_large_cells(shown)
            looks = _looks(shares, shown)
            if not (more := self._to_hide(looks) or _to_cover_remainders(shares, shown)):
                break
            shown = {share for share in shown if share.speaker not in more}
        self._crowd = {name: (crowd, looks.get(name)) for name, crowd in self._crowd.items()}
        return shown

    def _to_hide(self, looks: dict[str, Hashable]) -> set[str]:
        """Those who stand out in their crowd; or else one more, where too few are hidden."""
        crowds: dict[Hashable, dict[Hashable, list[str]]] = defaultdict(lambda: defaultdict(list))
        for speaker, crowd in self._crowd.items():
            crowds[crowd][looks.get(speaker)].append(speaker)
        more: set[str] = set()
        for parts in crowds.values():
            hidden = parts.pop(None, [])
            if small := [part for part in parts.values() if len(part) < LEAST_SPEAKERS]:
                more.update(*small)
            elif parts and 0 < len(hidden) < LEAST_SPEAKERS:
                most = max(map(len, parts.values()))
                more.add(_drawn(s for part in parts.values() if len(part) == most for s in part))
        return more


def in_large_cells(shares: set[Share]) -> set[Share]:
    """Returns the shares whose group and value enough speakers have."""
    speakers = Counter(share[1:] for share in shares)
    return {share for share in shares if speakers[share[1:]] >= LEAST_SPEAKERS}


def _looks(shares: set[Share], shown: set[Share]) -> dict[str, Hashable]:
    """What can be learnt of each speaker who is shown: their value in a group, if they have one."""
    values = Counter(share[:2] for share in shares)
    looks = defaultdict(set)
    for speaker, group, value in shown:
        looks[speaker].add((group, value if values[speaker, group] == 1 else _SEVERAL))
    return {speaker: frozenset(look) for speaker, look in looks.items()}


def _to_cover_remainders(shares: set[Share], shown: set[Share]) -> set[str]:
    """One more speaker of each group whose total, less its cells, is the speech of too few."""
    partly: dict[str, set[str]] = defaultdict(set)
    showing: dict[str, set[str]] = defaultdict(set)
    for share in shares:
        (showing if share in shown else partly)[share.group].add(share.speaker)
    return {
        _drawn(showing[group] - speakers)
        for group, speakers in partly.items()
        if len(speakers) < LEAST_SPEAKERS and showing[group]
    }


def _drawn(speakers: Iterable[str]) -> str:
    """The same one on every run, and by nothing that the tables show or that bears on accuracy."""
    return min(speakers, key=lambda speaker: hashlib.sha256(speaker.encode()).digest())
