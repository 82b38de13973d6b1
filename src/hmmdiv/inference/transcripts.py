"""The one compiler from a transcript to a network of models."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.corpus.manifest import Word
from hmmdiv.kernels.networks import NOTHING, Network
from hmmdiv.kernels.occupancy import Networks
from hmmdiv.kernels.trellis import START
from hmmdiv.symbols import PAUSE, SILENCE


class Compiled(NamedTuple):
    """A transcript's network, and for each unit the index of its word, or NOTHING."""

    network: Network
    words: list[int]


def pieces(words: Sequence[Word]) -> list[tuple[int, Sequence[str]]]:
    """Return the word index and pronunciations of each stretch that a pause may follow.

    Where a transcript marks no word boundaries, any two phones may have one between them.
    """
    if len(words) == 1 and not words[0].text:
        return [(0, [phone]) for phone in words[0].pronunciations[0].split()]
    return [(index, word.pronunciations) for index, word in enumerate(words)]


def compile_transcript(words: Sequence[Word], numbers: Mapping[str, int]) -> Compiled:
    """Return the network of silence, the words with optional pauses between them, and silence.

    A word may take any pronunciation. `numbers` gives each model's number, even the pause's.
    """
    units, owners = [numbers[SILENCE]], [NOTHING]
    links, log_weights = [START, 0, NOTHING], [0.0]
    open_ends = [(0, NOTHING)]  # units that await a successor, and what is skipped on the way

    for position, (index, pronunciations) in enumerate(pieces(words)):
        if position:
            for source, _ in open_ends:
                links += (source, len(units), NOTHING)
                log_weights.append(0.0)
            open_ends = [(source, numbers[PAUSE]) for source, _ in open_ends]
            open_ends.append((len(units), NOTHING))
            units.append(numbers[PAUSE])
            owners.append(NOTHING)
        word_ends = []
        for pronunciation in pronunciations:
            first, phones = len(units), pronunciation.split()
            for source, skipped in open_ends:
                links += (source, first, skipped)
                log_weights.append(-math.log(len(pronunciations)))
            for unit in range(first, first + len(phones) - 1):
                links += (unit, unit + 1, NOTHING)
                log_weights.append(0.0)
            units += [numbers[phone] for phone in phones]
            owners += [index] * len(phones)
            word_ends.append((len(units) - 1, NOTHING))
        open_ends = word_ends

    for source, _ in open_ends:
        links += (source, len(units), NOTHING)
    links += (len(units), len(units) + 1, NOTHING)
    log_weights += [0.0] * (len(open_ends) + 1)
    units.append(numbers[SILENCE])
    network = Network(np.array(units), np.array(links).reshape(-1, 3), np.array(log_weights))
    return Compiled(network, [*owners, NOTHING])


def joined(networks: Sequence[Network]) -> Networks:
    """Return the networks of a batch's utterances, end to end."""
    units, links, log_weights = zip(*networks, strict=True)
    return Networks(
        np.cumsum([0, *map(len, units)]),
        np.cumsum([0, *map(len, links)]),
        *map(np.concatenate, (units, links, log_weights)),
    )
