"""An alignment's frames as times in the recording."""

from collections.abc import Sequence
from typing import NamedTuple

from hmmdiv.arrays import IntArray
from hmmdiv.corpus.manifest import Word
from hmmdiv.features.framing import Framing
from hmmdiv.inference.goodness import JudgedAlignment

LEAST_FIT = 0.2
"""A recording with a lower fit is named. benchmarks/transcripts.py measures how often wrongly."""


class TimedPhone(NamedTuple):
    """One phone of an alignment, with its times in seconds."""

    word: str
    phone: str
    start: float
    end: float
    goodness: float
    """Goodness of pronunciation, in nats a frame. Higher is better, and 0 is the best."""
    word_number: int
    """The word's index in the transcript, which tells a repeated word from the one before."""
    fit: float
    """Of the whole transcript: about 0 if it is another recording's, and at most 1."""


def timed_phones(
    alignment: JudgedAlignment, words: Sequence[Word], positions: IntArray, sample_rate: int
) -> list[TimedPhone]:
    """The segments that belong to words. `positions` places each frame in the recording.

    A word with no text, as in a transcript of phones, is named by its phones.
    """
    window, shift = Framing.at(sample_rate)

    def seconds(position: int) -> float:
        # A boundary lies halfway between the centres of the frames on either side.
        return round((int(position) * shift + (window - shift) / 2) / sample_rate, 5)

    phones: dict[int | None, list[str]] = {}
    for segment in alignment.segments:
        phones.setdefault(segment.word, []).append(segment.name)
    labels = [word.text or " ".join(phones.get(n, ())) for n, word in enumerate(words)]
    return [
        TimedPhone(
            labels[word],
            name,
            seconds(positions[start]),
            seconds(positions[end - 1] + 1),
            round(goodness, 3),
            word,
            round(alignment.fit, 3),
        )
        for (name, start, end, word), goodness in zip(
            alignment.segments, alignment.goodness, strict=True
        )
        if word is not None
    ]


def misfit(rows: Sequence[TimedPhone]) -> str | None:
    """Returns what to tell the user if these phones' recording does not fit its transcript."""
    if not rows or rows[0].fit >= LEAST_FIT:
        return None
    return (
        f"The recording does not fit its transcript: the fit is {rows[0].fit:.2f}, under "
        f"{LEAST_FIT:g}. Check that they belong together, and that the models suit the speaker."
    )
