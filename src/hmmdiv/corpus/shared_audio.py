"""Finds speech that is given to two speakers, which could put one child in both train and test."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings
from hmmdiv.corpus.sources import Resolver, content_digest


def check_shared_audio(entries: Sequence[Entry], findings: Findings) -> None:
    """Refuse one file's speech under two speakers, and warn of copies. Takes measured entries."""
    resolve = Resolver()
    by_file: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        by_file[resolve(entry.audio)].append(entry)
    alike: dict[object, list[Entry]] = defaultdict(list)
    for sharing in by_file.values():
        _check_file(sharing, findings)
        first = sharing[0]
        size, _ = findings.sources[first.audio] or (0, 0)
        alike[size, first.seconds, first.channel, first.text, first.phones].append(first)
    for suspects in alike.values():
        if len({entry.speaker for entry in suspects}) > 1:
            _warn_of_copies(suspects, findings)


def _check_file(entries: list[Entry], findings: Findings) -> None:
    if len({entry.speaker for entry in entries}) == 1:
        return
    # Speakers may share a recording by taking turns, by talking at once, or with a channel each.
    wholes = [entry for entry in entries if entry.start is None]
    by_words = defaultdict(list)
    for entry in entries:
        if entry.start is not None:
            by_words[entry.text.casefold(), entry.phones].append(entry)
    pairs = [(whole, entry) for whole in wholes[:2] for entry in entries]
    for repeats in by_words.values():
        in_order = sorted(repeats, key=lambda entry: entry.start or 0)
        pairs += [pair for pair in pairwise(in_order) if _coincide(*pair)]
    for one, other in pairs:
        apart = one.channel and other.channel and one.channel != other.channel
        if one.speaker != other.speaker and not apart:
            findings.errors["one recording under two speakers"].append(
                f'{other.place}: speaker "{other.speaker}" has the same speech as "{one.speaker}" '
                f"at {one.place}, which could put one voice in both train and test. Correct the "
                "speaker or the path, or give each their own times or channel."
            )
            return


def _coincide(earlier: Entry, later: Entry) -> bool:
    """Whether two stretches have nearly all of their time in common."""
    overlap = min(earlier.seconds - (later.start or 0) + (earlier.start or 0), later.seconds)
    return overlap > 0.9 * max(earlier.seconds, later.seconds)


def _warn_of_copies(suspects: list[Entry], findings: Findings) -> None:
    first: dict[bytes, Entry] = {}
    for entry in suspects:
        other = first.setdefault(content_digest(entry.audio), entry)
        if other.speaker != entry.speaker:
            findings.warnings["one recording copied to two speakers"].append(
                f'{entry.place}: the recording of "{entry.speaker}" is a copy of that of '
                f'"{other.speaker}" at {other.place}. Remove one, or give both the same speaker.'
            )
