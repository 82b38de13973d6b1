"""An alignment's frames as times in the recording."""

from collections.abc import Sequence
from typing import NamedTuple

from hmmdiv.arrays import IntArray
from hmmdiv.corpus.manifest import Word
from hmmdiv.features.framing import Framing
from hmmdiv.inference.align import Segment


class TimedPhone(NamedTuple):
    """One phone of an alignment, with its times in seconds."""

    word: str
    phone: str
    start: float
    end: float
    word_number: int
    """The word's index in the transcript, which tells a repeated word from the one before."""


def timed_phones(
    segments: Sequence[Segment], words: Sequence[Word], positions: IntArray, sample_rate: int
) -> list[TimedPhone]:
    """The segments that belong to words. `positions` places each frame in the recording.

    A word with no text, as in a transcript of phones, is named by its phones.
    """
    window, shift = Framing.at(sample_rate)

    def seconds(position: int) -> float:
        # A boundary lies halfway between the centres of the frames on either side.
        return round((int(position) * shift + (window - shift) / 2) / sample_rate, 5)

    phones: dict[int | None, list[str]] = {}
    for segment in segments:
        phones.setdefault(segment.word, []).append(segment.name)
    labels = [word.text or " ".join(phones.get(n, ())) for n, word in enumerate(words)]
    return [
        TimedPhone(
            labels[word], name, seconds(positions[start]), seconds(positions[end - 1] + 1), word
        )
        for name, start, end, word in segments
        if word is not None
    ]
