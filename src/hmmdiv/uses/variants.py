"""`hmmdiv.pronunciation_variants`: which listed pronunciations each group uses."""

import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

import numpy as np
import pandas as pd

from hmmdiv.analysis.hardest_phones import share_interval
from hmmdiv.corpus.findings import counted
from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.errors import InputError
from hmmdiv.inference.align import Aligner
from hmmdiv.model.model_set import ModelSet
from hmmdiv.parallel import one_blas_thread
from hmmdiv.recognizer.public import Recognizer
from hmmdiv.symbols import GARBAGE, SILENCE
from hmmdiv.uses.corpus_speech import Config, by_speaker, corpus_for, study_of
from hmmdiv.uses.vocabulary import chain_divergences
from hmmdiv.uses.word_models import word_model

COLUMNS = (
    *("word", "pronunciation", "group", "tokens", "share", "low", "high"),
    *("word_tokens", "speakers", "divergence"),
)

Listed = tuple[str, tuple[str, ...]]
"""A word, and its pronunciations in the lexicon's order."""


@one_blas_thread()
def pronunciation_variants(
    models: ModelSet | Path | str, config: Config, *, seed: int = 0
) -> pd.DataFrame:
    """Returns a row for each listed pronunciation, and each group that says its word.

    Every utterance of the study's corpus is aligned, and `tokens` of the `word_tokens` fit this
    pronunciation best. `share` is that in percent, with its interval over the `speakers`.
    `divergence` is from the word's first pronunciation, as in `word_divergences`.
    """
    recognizer = Recognizer(models)
    with corpus_for(recognizer, study_of(config)) as corpus:
        chosen = {group: _choices(recognizer, group, own) for group, own in corpus.groups.items()}
    totals: Counter[Listed] = Counter()
    for words in chosen.values():
        totals.update({word: int(np.sum(counts)) for word, counts in words.items()})
    if not totals:
        raise InputError(
            "no word of the corpus has two pronunciations that the models can say. List them in "
            "corpus.lexicon, and set `corpus.transcripts: words`."
        )
    rows = []
    for text, ways in sorted(totals, key=lambda word: (-totals[word], word)):
        chains = [word_model(recognizer.models, [Word(text, [way])]) for way in ways]
        divergences = chain_divergences(recognizer.models.mixtures, chains, seed)[0].round(4)
        for group, words in chosen.items():
            if (text, ways) in words:
                shares = _shares(np.array(words[text, ways]))
                for way, share, divergence in zip(ways, shares, divergences, strict=True):
                    rows.append((text, way, group, *share, divergence))
    return pd.DataFrame(rows, columns=COLUMNS)


def _choices(
    recognizer: Recognizer, group: str, utterances: Sequence[Utterance]
) -> dict[Listed, list[list[int]]]:
    """For each word with several pronunciations, each speaker's tokens of each."""
    models = recognizer.models

    @cache
    def sayable(ways: tuple[str, ...]) -> tuple[str, ...]:
        spoken = (SILENCE if way == GARBAGE and way not in models else way for way in ways)
        return tuple(way for way in spoken if all(phone in models for phone in way.split()))

    def varies(word: Word) -> bool:
        return len(sayable(tuple(word.pronunciations))) > 1

    aligner, found = Aligner(models), defaultdict(list)
    wanted, lost = [u for u in utterances if any(map(varies, u.words))], 0
    for speech in by_speaker(recognizer, wanted):
        counts: dict[Listed, Counter[str]] = defaultdict(Counter)
        for utterance in speech.utterances:
            words = [Word(w.text, sayable(tuple(w.pronunciations))) for w in utterance.words]
            frames = speech.source.read([utterance.name])
            alignment = all(ways for _, ways in words) and aligner.align(frames, words)
            lost += not alignment
            for number, run in groupby(alignment.segments if alignment else (), lambda s: s.word):
                if number is not None and varies(words[number]):
                    text, ways = words[number]
                    counts[text.casefold(), tuple(ways)][" ".join(s.name for s in run)] += 1
        for word, tokens in counts.items():
            found[word].append([tokens[way] for way in word[1]])
    if lost:
        print(
            f"Group {group}: left out {counted(lost, 'utterance')} with a phone that has no "
            "model, or too short to align.",
            file=sys.stderr,
        )
    return found


def _shares(counts: np.ndarray) -> list[tuple[float, ...]]:
    """Returns each pronunciation's cells from `tokens` to `speakers`, from a row a speaker."""
    tokens, each = counts.sum(axis=0), counts.sum(axis=1, keepdims=True)
    low, high = share_interval(counts, np.broadcast_to(each, counts.shape))
    columns = tokens, (100 * tokens / tokens.sum()).round(4), low, high
    return [(*row, int(tokens.sum()), len(counts)) for row in zip(*columns, strict=True)]
