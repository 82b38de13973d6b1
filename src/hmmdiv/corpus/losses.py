"""Stops a study that would lose too much of a group's speech, before or after it is grouped."""

from collections import Counter
from collections.abc import Sequence

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.groups import NO_AGE, NO_VALUE, Groups
from hmmdiv.corpus.pronounce import NO_SPEECH

_TOO_MUCH = "too much of a group is skipped"


def check_losses(
    groups: Groups, unplaced: Sequence[Entry], max_skipped: float, findings: Findings
) -> None:
    """Record an error for each loss over `max_skipped`.

    `unplaced` are the utterances whose group is unknown. Those with a fault to mend may all belong
    to the smallest group, and are held against that. An empty cell is more often meant, so those
    utterances are held against the whole study.
    """
    remedy = f"raise corpus.max_skipped from {max_skipped:g}"
    for name, entries in groups.items():
        if loss := _excess(entries, entries, max_skipped):
            findings.errors[_TOO_MUCH].append(
                f'Group "{name}" loses {loss}. Mend them, or {remedy}.'
            )
    if not groups:
        return
    blank = [entry for entry in unplaced if entry.fault and entry.fault[0] in (NO_AGE, NO_VALUE)]
    everything = [*blank, *(entry for entries in groups.values() for entry in entries)]
    if loss := _excess(blank, everything, max_skipped):
        findings.errors[_TOO_MUCH].append(
            f"The study loses {loss} before they are grouped. Fill in the values, leave them out "
            f'with a corpus.exclude such as {{age: ""}}, or {remedy}.'
        )
    faulty = [*{*unplaced} - {*blank}]
    smallest = min(groups, key=lambda name: len(groups[name]))
    if loss := _excess(faulty, [*faulty, *groups[smallest]], max_skipped):
        findings.errors[_TOO_MUCH].append(
            f'Group "{smallest}" may lose {loss}, whose group is unknown. Mend them, leave them '
            f"out with corpus.exclude, or {remedy}."
        )


def _excess(candidates: Sequence[Entry], whole: Sequence[Entry], max_skipped: float) -> str:
    """A phrase for the candidates that are lost, or "" if they are a small share of the whole."""
    lost = [(e, e.fault[0]) for e in candidates if e.fault and e.fault[0] != NO_SPEECH]
    if not lost:
        return ""
    # A long recording whose transcript is unreadable is one entry, but stands for many utterances.
    read = [entry.audio for entry in whole if not entry.fault]
    usual = round(len(read) / len({*read})) if read else 1
    in_recording = Counter(entry.audio for entry in whole)
    kinds: Counter[str] = Counter()
    for entry, kind in lost:
        kinds[kind] += usual if entry.start is None and in_recording[entry.audio] == 1 else 1
    guessed = kinds.total() - len(lost)
    if kinds.total() <= max_skipped * (len(whole) + guessed):
        return ""
    ordered = sorted(kinds.items(), key=lambda item: (-item[1], item[0]))
    causes = ", ".join(f"{kind}: {count}" for kind, count in ordered)
    total = counted(len(whole) + guessed, "utterance")
    return f"{'about ' if guessed else ''}{kinds.total()} of {total} ({causes})"
