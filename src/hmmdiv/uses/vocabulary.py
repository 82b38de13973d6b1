"""Which words a recogniser would confuse, and which it would not. docs/uses.md has the method."""

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import log_expit, logsumexp

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.divergence.checks import require_all_to_end
from hmmdiv.errors import InputError
from hmmdiv.model.hmm import Hmm
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet, Topology
from hmmdiv.model.sampling import sample_frames, sample_path
from hmmdiv.parallel import one_blas_thread
from hmmdiv.recognizer.loading import load_models
from hmmdiv.uses.word_list import Entry, pronounced, read_word_list, with_plain_phones
from hmmdiv.uses.word_models import word_model
from hmmdiv.uses.word_scores import WordScorer

if TYPE_CHECKING:
    import pandas as pd

SAMPLES = 32
"""Sequences drawn from each word's model."""
SCALE = 0.1
"""Models tell their own samples apart far better than speech. A sample's log-likelihood ratio is
scaled by this over the root of its length, since what real frames add to it grows as that root."""
MAX_FRAMES = 6000
"""No word lasts a minute. A longer sample comes of a self-loop that is nearly 1."""

_WORDS_AT_ONCE = 32

Models = Mapping[str, Hmm] | Path | str
Lexicons = Path | str | Sequence[Path | str]


def word_divergences(
    models: Models, words: Iterable[str] | Path, *, lexicon: Lexicons = (), seed: int = 0
) -> "pd.DataFrame":
    """The divergence between every two words or phrases, in nats. Small means confusable.

    The table is symmetric, and 0 for homophones. `words` is a list, or the `Path` of one, and a
    word that is repeated keeps its first place and spelling. The pronunciations of `lexicon`, a
    file or several, come before the models' own and CMUdict's. `seed` fixes the sampling.
    """
    import pandas as pd

    vocabulary = Vocabulary(models, words, lexicon)
    return pd.DataFrame(
        vocabulary.divergences(seed),
        index=pd.Index(vocabulary.words, name="word"),
        columns=pd.Index(vocabulary.words, name="other"),
    )


def choose_vocabulary(
    models: Models,
    words: Iterable[str] | Path,
    count: int,
    *,
    lexicon: Lexicons = (),
    seed: int = 0,
) -> list[str]:
    """The `count` words that are least confusable with each other, in the order of `words`.

    The other arguments are those of `word_divergences`.
    """
    return Vocabulary(models, words, lexicon).choose(count, seed)


class Vocabulary:
    """The distinct words of a list, each with its model. `repeats` counts the entries left out."""

    def __init__(self, models: Models, words: Iterable[str] | Path, lexicon: Lexicons = ()) -> None:
        entries = _entries(words)
        loaded = load_models(models) if isinstance(models, str | os.PathLike) else models
        phones = with_plain_phones(ModelSet.of(loaded))
        lexicons = [lexicon] if isinstance(lexicon, str | os.PathLike) else lexicon
        spoken = pronounced(phones, entries, lexicons)
        ways = (way for words in spoken.values() for word in words for way in word.pronunciations)
        require_all_to_end(phones.select(sorted({p for way in ways for p in way.split()})))
        self.words, self.repeats = [*spoken], len(entries) - len(spoken)
        self.mixtures = phones.mixtures
        self.chains = [word_model(phones, words) for words in spoken.values()]

    def divergences(self, seed: int = 0) -> Float64Array:
        """Return the divergence between every two of the words."""
        return chain_divergences(self.mixtures, self.chains, seed)

    def choose(self, count: int, seed: int = 0) -> list[str]:
        """Return the `count` most distinct words."""
        if not isinstance(count, Integral) or not 1 <= count <= len(self.words):
            raise InputError(
                f"{count!r} words cannot be chosen from {len(self.words)} different ones. Ask for "
                f"a whole number from 1 to {len(self.words)}."
            )
        return [self.words[index] for index in most_distinct(self.divergences(seed), count)]


@one_blas_thread()
def chain_divergences(mixtures: Mixtures, words: Sequence[Topology], seed: int) -> Float64Array:
    """Return −log(P(a is taken for b) + P(b is taken for a)) for every two words' models."""
    if not isinstance(seed, Integral) or seed < 0:
        raise InputError(f"seed is {seed!r}. Give a whole number, 0 or more.")
    scorer, rows = WordScorer(mixtures, words), []
    for first in range(0, len(words), _WORDS_AT_ONCE):
        chains = words[first : first + _WORDS_AT_ONCE]
        drawn = [one for chain in chains for one in samples(mixtures, chain, seed)]
        scores = scorer.log_likelihoods(drawn).reshape(len(chains), SAMPLES, -1)
        scales = SCALE / np.sqrt([len(one) for one in drawn]).reshape(len(chains), SAMPLES, 1)
        for own, (score, scale) in enumerate(zip(scores, scales, strict=True), first):
            log_errors = log_expit(scale * (score - score[:, [own]]))
            rows.append(logsumexp(log_errors, axis=0) - np.log(SAMPLES))
    log_confusions = np.array(rows)
    result = -np.logaddexp(log_confusions, log_confusions.T)
    # Sampling can take nearly equal models below zero, and rounding can lift equal ones.
    return np.where(result < 1e-9, 0.0, result)


def samples(mixtures: Mixtures, chain: Topology, seed: int) -> list[Float64Array]:
    """Return sequences drawn from a word's model. They do not depend on the rest of the list."""
    rng, closed = np.random.default_rng([seed, *chain.states.tolist()]), chain.closed_chain()
    paths = [sample_path(closed, rng, None) for _ in range(SAMPLES)]
    lengths = [len(path) for path in paths]
    if max(lengths) > MAX_FRAMES:
        raise InputError(
            f"These models make a word last over {MAX_FRAMES:,} frames. Check their self-loops."
        )
    frames = sample_frames(mixtures, chain.states[np.concatenate(paths)], rng)
    return np.split(frames, np.cumsum(lengths)[:-1])


@one_blas_thread()
def most_distinct(divergences: Float64Array, count: int) -> IntArray:
    """Return the indices that are left by dropping the most confusable word again and again.

    That word has the largest sum of exp(−divergence) over those that remain, which bounds the
    errors that it takes part in. Homophones of earlier words go first.
    """
    confusions = np.exp(-divergences)
    np.fill_diagonal(confusions, 0)
    kept = np.ones(len(confusions), bool)
    homophones = np.flatnonzero(np.triu(divergences == 0, 1).any(axis=0))
    kept[homophones[::-1][: len(kept) - count]] = False
    while kept.sum() > count:
        totals = np.where(kept, confusions @ kept, -np.inf)
        # Subtracting loses digits, so the sums are made afresh once they have become small.
        trusted = 1e-6 * totals.max()
        while kept.sum() > count and totals[worst := totals.argmax()] >= trusted:
            kept[worst], totals[worst] = False, -np.inf
            totals -= confusions[worst]
    return np.flatnonzero(kept)


def _entries(words: Iterable[str] | Path) -> list[Entry]:
    if isinstance(words, os.PathLike):
        return read_word_list(Path(words))
    given = [*words] if isinstance(words, Iterable) and not isinstance(words, str) else []
    if not given or getattr(words, "ndim", 1) != 1:
        raise InputError('Give words as a list, such as ["cat", "dog"], or as Path("words.txt").')
    for index, word in enumerate(given):
        if not isinstance(word, str):
            raise InputError(f"words[{index}] is {word!r}. Give every word as text.")
    return [Entry(w.strip(), f"words[{index}]") for index, w in enumerate(given)]
