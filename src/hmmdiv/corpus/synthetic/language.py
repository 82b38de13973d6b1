"""Made-up words and sentences."""

import numpy as np

from hmmdiv.corpus.synthetic.phones import CONSONANTS, VOWELS

WORDS = 400
SENTENCE_PHONES = 18
"""A sentence ends with the word that reaches this many phones: about 2.5 s with its silences."""

Lexicon = dict[str, list[str]]


def make_lexicon(rng: np.random.Generator) -> Lexicon:
    """Words of one or two syllables, each spelt as its phones run together."""
    consonants, vowels = list(CONSONANTS), list(VOWELS)
    lexicon: Lexicon = {}
    while len(lexicon) < WORDS:
        phones = []
        for _ in range(rng.integers(1, 3)):
            phones += [str(rng.choice(consonants)), str(rng.choice(vowels))]
        if rng.random() < 0.6:
            phones.append(str(rng.choice(consonants)))
        lexicon.setdefault("".join(phones).lower(), phones)
    return lexicon


def make_sentence(lexicon: Lexicon, rng: np.random.Generator) -> list[str]:
    """Words drawn at random."""
    words = list(lexicon)
    sentence: list[str] = []
    while sum(len(lexicon[word]) for word in sentence) < SENTENCE_PHONES:
        sentence.append(words[rng.integers(len(words))])
    return sentence
