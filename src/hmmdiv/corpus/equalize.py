"""Cuts groups to the same amount of training data, since more data raises accuracy at any age."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.groups import Groups
from hmmdiv.corpus.splits import lot


def equalized(groups: Groups, by: Literal["speech", "speakers"], seed: int) -> Groups:
    """Cut each group's training set to the smallest. With folds, each fold is cut in this way."""
    parts: dict[int | None, Groups] = defaultdict(lambda: defaultdict(list))
    for name, entries in groups.items():
        for entry in entries:
            if entry.fold or entry.split == "train":
                parts[entry.fold][name].append(entry)
    cut: set[Entry] = set()
    for part in parts.values():
        seconds = min(sum(entry.seconds for entry in entries) for entries in part.values())
        speakers = min(len({entry.speaker for entry in entries}) for entries in part.values())
        for entries in part.values():
            queues = _queues(entries, seed)
            if by == "speakers":
                cut.update(entry for queue in queues[speakers:] for entry in queue)
            else:
                cut.update(_beyond(queues, seconds))
    return {name: [e for e in entries if e not in cut] for name, entries in groups.items()}


def _queues(entries: Sequence[Entry], seed: int) -> list[list[Entry]]:
    """Each speaker's utterances, with speakers and utterances in seeded order."""
    queues = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: lot(seed, entry.name)):
        queues[entry.speaker].append(entry)
    return [queues[name] for name in sorted(queues, key=lambda name: lot(seed, f"keep {name}"))]


def _beyond(queues: list[list[Entry]], seconds: float) -> list[Entry]:
    """What is left after taking from each speaker in turn until the total is nearest `seconds`."""
    turns = {entry: turn for queue in queues for turn, entry in enumerate(queue)}
    order = sorted(turns, key=turns.__getitem__)
    total = 0.0
    for taken, entry in enumerate(order):
        if taken and total + entry.seconds / 2 > seconds:
            return order[taken:]
        total += entry.seconds
    return []
