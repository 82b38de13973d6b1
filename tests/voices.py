"""A little synthetic speech from speakers of known vocal-tract scale, and models of it."""

from functools import cache

import numpy as np

from hmmdiv import mfcc
from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.corpus.synthetic.articulation import articulate
from hmmdiv.corpus.synthetic.language import make_lexicon, make_sentence
from hmmdiv.corpus.synthetic.synthesis import RATE, synthesise
from hmmdiv.corpus.synthetic.voice import make_voice
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.schedule import train

AGES = {"young": (5, 7, 9, 11, 8), "old": (13, 15, 17, 30, 31)}
"""The last of each group is its test speaker."""

EVERYTHING = RecipeSections(
    features={"normalize": True, "warp": True, "splice": 2, "lda_dimensions": 20},
    training={"mixtures": [1, 1, 1, 2, 2], "lda_at": 3, "fmllr_at": [4, 5], "mmi_iterations": 2},
)


@cache
def recorded():
    """The utterances, their frames by name, and each speaker's scale."""
    rng = np.random.default_rng(3)
    lexicon, utterances, frames, scales = make_lexicon(rng), [], {}, {}
    for group, ages in AGES.items():
        for number, age in enumerate(ages):
            voice, speaker = make_voice(age, female=number % 2 == 0, rng=rng), f"speaker{age}"
            scales[speaker], split = voice.scale, "test" if age == ages[-1] else "train"
            for take in range(6):
                sentence = make_sentence(lexicon, rng)
                tracks = articulate([lexicon[word] for word in sentence], voice, rng)
                frames[name := f"{speaker}-{take}"] = mfcc(synthesise(tracks, voice, rng), RATE)
                words = [Word(word, [" ".join(lexicon[word])]) for word in sentence]
                utterances.append(Utterance(name, speaker, group, split, "", 1.0, words))
    return utterances, frames, scales


def speech(split, group=None, threads=1):
    utterances, frames, _ = recorded()
    chosen = [u for u in utterances if u.split == split and group in (None, u.group)]
    return Dataset(chosen, FramesInMemory(frames), threads)


def trained(recipe, threads=1):
    data = TranscribedDataset(speech("train", threads=threads))
    numbers = range(1, recipe.training.iterations + 1)
    return list(train(flat_start(data, recipe), data, recipe.training, numbers))


@cache
def plain_models():
    return trained(RecipeSections(training={"mixtures": [1, 1, 1, 1, 2, 2]}))[-1].models


@cache
def with_everything():
    return trained(EVERYTHING)


def all_frames(speech):
    return np.concatenate(list(speech.map(lambda _, frames: frames)))
