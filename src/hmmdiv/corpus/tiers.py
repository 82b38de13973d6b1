"""What TextGrid, CHAT and ELAN files have in common: tiers of labelled stretches of time."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from hmmdiv.errors import InputError

CHILD = "CHI"
"""CHAT's code for the child under study, which labs keep when they work in ELAN or Praat."""


class Interval(NamedTuple):
    """An utterance, with its times in seconds. One with no times is the whole recording."""

    start: float | None
    end: float | None
    text: str


class Annotation(NamedTuple):
    """An utterance as a file has it."""

    interval: Interval
    place: str
    """The file, and the line or time, to name in a message."""
    fault: tuple[str, str] | None = None
    """Why it cannot be used, as in `Entry.fault`."""


@dataclass
class Tier:
    """One speaker's utterances in one file. Intervals with no text are not among them."""

    name: str
    annotations: list[Annotation] = field(default_factory=list)
    participant: str = ""
    """The speaker's own name, if the file gives it."""
    columns: dict[str, str] = field(default_factory=dict)
    """Age, sex and whatever else the file says of the speaker."""
    columns_place: str = ""
    candidate: bool = True
    """Whether it may be chosen without being named. ELAN's translations and glosses may not."""


def choose_tier(path: Path, tiers: Sequence[Tier], name: str | None) -> Tier:
    """The tier of that name, in any case. With no name, the only tier or else the child's."""
    chosen = [tier for tier in tiers if tier.candidate]
    if name is not None or len(chosen) != 1:
        wanted = (name or CHILD).strip()
        chosen = [tier for tier in tiers if tier.name == wanted] or [
            tier for tier in tiers if tier.name.casefold() == wanted.casefold()
        ]
    if not chosen:
        names = ", ".join(f'"{tier.name}"' for tier in tiers) or "none"
        raise InputError(
            f"{path} has these tiers: {names}. Set corpus.tier to the one that holds the "
            "speaker's utterances, and give it that name in every file."
        )
    labelled = [tier for tier in chosen if tier.annotations]
    if len(labelled) > 1:
        raise InputError(
            f'{path} has {len(labelled)} labelled tiers named "{labelled[0].name}". '
            "Rename all but the one that holds the speaker's utterances."
        )
    return (labelled or chosen)[0]
