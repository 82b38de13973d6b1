"""Which speakers train and which test: the corpus's split, a drawn one, or folds."""

import hashlib
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.groups import Groups
from hmmdiv.corpus.manifest import Split, Utterance

TEST_SHARE = 0.25

_SIDES: dict[str, Split] = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("test", "testing", "eval", "evaluation"), "test"),
}
_DEVELOPMENT = {"dev", "development", "val", "valid", "validation"}


def lot(seed: int, name: str) -> bytes:
    """A name's place in a seeded order that no other name, and no order of rows, can change."""
    return hashlib.sha256(f"{seed} {name}".encode(errors="replace")).digest()


def without_development(entries: list[Entry], findings: Findings) -> list[Entry]:
    """Leave out a corpus's development set, which is neither for training nor for test."""
    kept = [entry for entry in entries if entry.value("split").lower() not in _DEVELOPMENT]
    if left := len(entries) - len(kept):
        findings.notes.append(f"Left out {counted(left, 'utterance')} of the development set.")
    return kept


def take_split(entries: Sequence[Entry], findings: Findings, *, same_speakers: bool) -> None:
    """Use the split column. A speaker's rows that have none follow those that do."""
    sides: dict[str, dict[Split, Entry]] = defaultdict(dict)
    for entry in entries:
        text = entry.value("split")
        if side := _SIDES.get(text.lower()):
            sides[entry.speaker].setdefault(side, entry)
        elif text:
            findings.errors["unknown split"].append(
                f'{entry.place_of("split")}: split "{text}" is neither train nor test. '
                "Correct it, or set `split: new` to draw a split."
            )
    for speaker, entry in {entry.speaker: entry for entry in reversed(entries)}.items():
        if len(sides[speaker]) == 2 and not same_speakers:
            train, test = sides[speaker]["train"].place, sides[speaker]["test"].place
            findings.errors["speaker in both train and test"].append(
                f'Speaker "{speaker}" is in train ({train}) and test ({test}), which inflates '
                "accuracy. Choose a side in a speakers table, or set `split: new`. If it is on "
                "purpose, set `split: utterances`."
            )
        elif not sides[speaker] and not entry.value("split"):
            findings.errors["speaker with no split"].append(
                f'{entry.place}: speaker "{speaker}" has no split, though others do. Write train '
                "or test, or set `split: new`."
            )
    for entry in entries:
        entry.split = _SIDES.get(entry.value("split").lower()) or max(
            sides[entry.speaker], default="train"
        )


def all_for_test(entries: Sequence[Entry], *, keep_training: bool) -> None:
    """Put every utterance in test, except, if asked, those that the split column marks train."""
    for entry in entries:
        given = _SIDES.get(entry.value("split").lower()) if keep_training else None
        entry.split = given or "test"


def shares_speakers(entries: Sequence[Entry]) -> bool:
    """Returns whether the split column puts some speaker on both sides, as by session."""
    given = {(e.speaker, side) for e in entries if (side := _SIDES.get(e.value("split").lower()))}
    return len(given) > len({speaker for speaker, _ in given})


def take_folds(entries: Sequence[Entry], folds: int, findings: Findings) -> None:
    """Use the fold column, as split.tsv has it."""
    numbers = {str(fold): fold for fold in range(1, folds + 1)}
    given: dict[str, set[int | None]] = defaultdict(set)
    for entry in entries:
        entry.fold = numbers.get(entry.value("fold"))
        entry.split = "test" if entry.fold == 1 else "train"
        given[entry.speaker].add(entry.fold)
    for speaker, found in given.items():
        if len(found) > 1 or None in found:
            findings.errors["unusable fold"].append(
                f'Speaker "{speaker}" needs one fold from 1 to {folds}. Correct the fold column, '
                "or set `split: new`."
            )


def draw_split(groups: Groups, folds: int | None, seed: int) -> None:
    """Deal whole speakers to train and test, or to folds, keeping every group near its shares.

    Speakers who are in most groups go first, while there is most room to even out what they do.
    """
    shares = [1 / folds] * folds if folds else [TEST_SHARE, 1 - TEST_SHARE]
    parts = range(len(shares))
    homes: dict[str, set[str]] = defaultdict(set)
    for name, entries in groups.items():
        for entry in entries:
            homes[entry.speaker].add(name)
    sizes = Counter(name for names in homes.values() for name in names)
    dealt: Counter[tuple[str, int]] = Counter()
    totals: Counter[int] = Counter()

    def need(names: set[str], part: int) -> tuple[int, float, int]:
        empty = sum(dealt[name, part] == 0 for name in names)
        short = sum(shares[part] * sizes[name] - dealt[name, part] for name in sorted(names))
        return empty, round(short, 6), -totals[part]

    chosen = {}
    for speaker in sorted(homes, key=lambda speaker: (-len(homes[speaker]), lot(seed, speaker))):
        _, chosen[speaker] = max((need(homes[speaker], part), part) for part in parts)
        dealt.update((name, chosen[speaker]) for name in homes[speaker])
        totals[chosen[speaker]] += 1
    for entries in groups.values():
        for entry in entries:
            entry.split = "train" if chosen[entry.speaker] else "test"
            entry.fold = chosen[entry.speaker] + 1 if folds else None


def draw_utterances(groups: Groups, folds: int | None, seed: int) -> None:
    """Deal each speaker's utterances in turn to test and train, or to the folds."""
    for entries in groups.values():
        order = sorted(entries, key=lambda entry: (entry.speaker, lot(seed, entry.name)))
        for turn, entry in enumerate(order):
            part = turn % (folds or round(1 / TEST_SHARE))
            entry.split, entry.fold = "train" if part else "test", part + 1 if folds else None


def share_order(speakers: Iterable[str], seed: int) -> list[str]:
    """Returns the speakers in the order in which growing shares take them."""
    return sorted(speakers, key=lambda name: lot(seed, f"share {name}"))


def share_of_speakers(training: Sequence[Utterance], share: float, seed: int) -> list[Utterance]:
    """Returns the utterances of a share of each group's speakers, rounded up. Shares are nested."""
    speakers: dict[str, set[str]] = defaultdict(set)
    for utterance in training:
        speakers[utterance.group].add(utterance.speaker)
    for group, names in speakers.items():
        order = share_order(names, seed)
        speakers[group] = set(order[: max(1, math.ceil(round(share * len(names), 6)))])
    return [u for u in training if u.speaker in speakers[u.group]]


def lacking(entries: Sequence[Entry], folds: int | None) -> list[str]:
    """The sides or folds in which a group has no speaker."""
    if folds:
        found = {entry.fold for entry in entries}
        return [f"fold {fold}" for fold in range(1, folds + 1) if fold not in found]
    return sorted({"train", "test"} - {entry.split for entry in entries}, reverse=True)
