"""What a prepared corpus amounts to."""

import hashlib
import math
from collections.abc import Sequence
from typing import NamedTuple

from hmmdiv.corpus.findings import SHOWN_OF_A_KIND
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.prepare import Prepared
from hmmdiv.corpus.sources import content_digest


class GroupSize(NamedTuple):
    """A row of groups.tsv. With folds, the split is that of fold 1."""

    group: str
    age: float | None
    train_speakers: int
    test_speakers: int
    train_utterances: int
    test_utterances: int
    train_seconds: float
    test_seconds: float


def group_size(group: str, utterances: Sequence[Utterance]) -> GroupSize:
    """Count a group. Its age is the mean over speakers, and over each age of a speaker."""
    ages = [age for _, age in {(u.speaker, u.age) for u in utterances} if age is not None]
    train, test = ([u for u in utterances if u.split == side] for side in ("train", "test"))
    return GroupSize(
        group,
        round(math.fsum(ages) / len(ages), 3) if ages else None,
        *(len({u.speaker for u in train}), len({u.speaker for u in test}), len(train), len(test)),
        round(math.fsum(u.seconds for u in train), 3),
        round(math.fsum(u.seconds for u in test), 3),
    )


def attribute_table(prepared: Prepared) -> tuple[list[str], list[list[str]]]:
    """Returns the header and rows of attributes.tsv: all that the corpus says of each utterance."""
    found = {name for own in prepared.attributes.values() for name, text in own.items() if text}
    sources = {name: name for name in sorted(found - {"utterance", "speaker"})}
    # Kaldi's directories have spk2gender, where other corpora say sex.
    if len(either := found & {"sex", "gender"}) == 1:
        sources |= dict.fromkeys(("sex", "gender"), *either)
    rows = [
        [u.name, u.speaker, *(prepared.attributes[u.name].get(key, "") for key in sources.values())]
        for group in prepared.groups.values()
        for u in group
    ]
    return ["utterance", "speaker", *sources], rows


def describe(prepared: Prepared, limit: int | None = SHOWN_OF_A_KIND) -> list[str]:
    """Lines that tell all but the errors, with at most `limit` problems of each kind."""
    findings = prepared.findings
    return [*_table_of_groups(prepared), *findings.notes, *findings.describe_others(limit)]


def _table_of_groups(prepared: Prepared) -> list[str]:
    sizes = [group_size(*group) for group in prepared.groups.items()]
    width = max([len("group"), *map(len, prepared.groups)])
    lines = [
        f"{'':{width}}  {' train ':-^28}  {' test ':-^28}",
        f"{'group':{width}}" + "  speakers  utterances   hours" * 2,
    ]
    for size in sizes:
        train = (size.train_speakers, size.train_utterances, size.train_seconds)
        test = (size.test_speakers, size.test_utterances, size.test_seconds)
        sides = (f"  {who:8}  {what:10}  {time / 3600:6.2f}" for who, what, time in (train, test))
        lines.append(f"{size.group:{width}}{''.join(sides)}")
    return lines if sizes else []


def fingerprint(prepared: Prepared) -> str:
    """A digest of the recordings, of who says what in them, and of each speaker's side.

    Moving the files keeps it.
    """
    utterances = [utterance for group in prepared.groups.values() for utterance in group]
    recordings = {audio: content_digest(audio) for audio in {u.audio for u in utterances}}
    digest = hashlib.sha256(repr(sorted(prepared.scoring_map.items())).encode())
    for u in utterances:
        ways = [word.pronunciations for word in u.words]
        row = (u.name, u.speaker, u.group, u.split, u.fold, u.seconds, u.start, u.channel, ways)
        digest.update(repr((*row, u.rate)).encode() + recordings[u.audio])
    return digest.hexdigest()
