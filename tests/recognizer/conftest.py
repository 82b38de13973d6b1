from typing import NamedTuple

import numpy as np
import pytest

from hmmdiv.corpus.synthetic.articulation import articulate
from hmmdiv.corpus.synthetic.language import make_lexicon, make_sentence
from hmmdiv.corpus.synthetic.synthesis import RATE, synthesise
from hmmdiv.corpus.synthetic.voice import make_voice


class Take(NamedTuple):
    audio: tuple[np.ndarray, int]
    words: list[str]
    phones: list[str]


@pytest.fixture(scope="session")
def takes():
    """Four synthetic sentences by a child and by a man, in the language of `voices`."""
    lexicon, rng = make_lexicon(np.random.default_rng(3)), np.random.default_rng(8)

    def take(voice):
        words = make_sentence(lexicon, rng)
        samples = synthesise(articulate([lexicon[word] for word in words], voice, rng), voice, rng)
        return Take((samples / 32768, RATE), words, [p for word in words for p in lexicon[word]])

    speakers = {"child": make_voice(6, female=True, rng=rng)}
    speakers["man"] = make_voice(35, female=False, rng=rng)
    return {name: [take(voice) for _ in range(4)] for name, voice in speakers.items()}
