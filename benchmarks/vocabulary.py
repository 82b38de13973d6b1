"""Whether `word_divergences` foretells the errors made on real words, in a finished study.

    python -m benchmarks.vocabulary RESULTS [GROUP...]
    python -m benchmarks.vocabulary RESULTS GROUP --time 100 1000 3000

The test speakers' commonest words are cut out by forced alignment, and recognised one at a time by
the group's final word models. A vocabulary's error rate is the mean of its words' error rates.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import spearmanr

import hmmdiv
from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.arrays import Float32Array, Float64Array, IntArray
from hmmdiv.corpus.lexicon import load_lexicon
from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.dataset import Dataset
from hmmdiv.model.model_set import ModelSet
from hmmdiv.recognizer.pronouncer import Pronouncer
from hmmdiv.study.layout import Layout
from hmmdiv.uses.vocabulary import Vocabulary, most_distinct
from hmmdiv.uses.word_scores import WordScorer

WORDS = 100
MIN_TOKENS = 5
CHOSEN = 10
DRAWS = 200


def real_tokens(results: Path, group: str, models: ModelSet) -> dict[str, list[Float32Array]]:
    """Return the frames of each token of the test speakers' commonest words."""
    assert models.features is not None
    layout = Layout(results)
    store = FeatureStore(layout.features(models.features), models.features)
    tested = Dataset(
        [u for u in read_manifest(layout.utterances, group) if u.split == "test"], store
    )
    dataset, aligner = AdaptingDataset(tested).adapted_to(models), Aligner(models)
    tokens = defaultdict(list)
    for batch in dataset.batches:
        parts = np.split(dataset.frames_of(batch), batch.first_frame[1:-1])
        for utterance, frames in zip(batch.utterances, parts, strict=True):
            ways = (way for word in utterance.words for way in word.pronunciations)
            if any(phone not in models for way in ways for phone in way.split()):
                continue
            if alignment := aligner.align(frames, utterance.words):
                for index, word in enumerate(utterance.words):
                    own = [segment for segment in alignment.segments if segment.word == index]
                    tokens[word.text].append(frames[own[0].start : own[-1].end])
    commonest = sorted(tokens, key=lambda word: (-len(tokens[word]), word))[:WORDS]
    return {word: tokens[word] for word in commonest if len(tokens[word]) >= MIN_TOKENS}


def edit_distance(first: Sequence[str], second: Sequence[str]) -> int:
    """Return Levenshtein's distance, with every edit at a cost of 1."""
    row = list(range(len(second) + 1))
    for i, one in enumerate(first, 1):
        above, row = row, [i]
        for j, other in enumerate(second):
            row.append(min(above[j] + (one != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def distances(vocabulary: Vocabulary, phones: Sequence[Sequence[str]]) -> dict[str, Float64Array]:
    """Return our divergence and its controls between every two words."""
    joined = {
        word: hmmdiv.Hmm(chain.start, chain.transitions, *vocabulary.mixtures.take(chain.states))
        for word, chain in zip(vocabulary.words, vocabulary.chains, strict=True)
    }
    add = hmmdiv.divergence_matrix(joined).to_numpy()
    edits = np.array([[edit_distance(a, b) for b in phones] for a in phones], float)
    lengths = np.array([len(word) for word in phones], float)
    return {
        "word_divergences": vocabulary.divergences(),
        "edit distance": edits,
        "edits a phone": edits / np.maximum.outer(lengths, lengths),
        "ADD": add + add.T,
        "summed length": np.add.outer(lengths, lengths),
    }


def without_closest(distance: Float64Array, count: int) -> IntArray:
    """Return what is left by dropping, of the closest pairs, the word that is nearest the rest."""
    kept = np.arange(len(distance))
    apart = distance + np.diag(np.full(len(distance), np.inf))
    while len(kept) > count:
        nearest_first = np.sort(apart[np.ix_(kept, kept)], axis=1)
        kept = np.delete(kept, np.lexsort(nearest_first.T[::-1])[0])
    return kept


def evaluate(results: Path, group: str, models: ModelSet) -> Iterator[dict[str, object]]:
    """Yield a row for each distance."""
    tokens = real_tokens(results, group, models)
    vocabulary, pronouncer = Vocabulary(models, list(tokens)), Pronouncer(models, ())
    words = vocabulary.words
    phones = [pronouncer.words(w, phones=False)[0].pronunciations[0].split() for w in words]
    lengths = np.array([len(word) for word in phones])
    scorer = WordScorer(models.mixtures, vocabulary.chains)
    scores = [scorer.log_likelihoods(tokens[word]) for word in words]

    # A tie, as between homophones, is shared.
    best = [score == score.max(axis=1, keepdims=True) for score in scores]
    taken = np.array([(one / one.sum(axis=1, keepdims=True)).mean(axis=0) for one in best])
    pairs = np.triu_indices(len(words), 1)
    confusions = (taken + taken.T)[pairs]

    def errors(chosen: IntArray) -> float:
        wrong = [chosen[scores[word][:, chosen].argmax(axis=1)] != word for word in chosen]
        return 100 * float(np.mean([one.mean() for one in wrong]))

    rng = np.random.default_rng(0)

    def of_equal_lengths(chosen: IntArray) -> IntArray:
        sizes = zip(*np.unique(lengths[chosen], return_counts=True), strict=True)
        parts = [rng.choice(np.flatnonzero(lengths == size), n, False) for size, n in sizes]
        return np.concatenate(parts)

    halves = [rng.choice(len(words), len(words) // 2, False) for _ in range(DRAWS)]
    random = np.mean([errors(rng.choice(len(words), CHOSEN, False)) for _ in range(5 * DRAWS)])
    for name, distance in distances(vocabulary, phones).items():
        # The rule is ours for our divergence. The others are not logarithms of a probability.
        rule = most_distinct if name == "word_divergences" else without_closest
        chosen = rule(distance, CHOSEN)
        from_halves = [half[rule(distance[np.ix_(half, half)], CHOSEN)] for half in halves]
        yield {
            "group": group,
            "words": len(words),
            "tokens": sum(len(tokens[word]) for word in words),
            "distance": name,
            "rho": -spearmanr(distance[pairs], confusions).statistic,
            "errors": errors(chosen),
            "random": random,
            "equal_lengths": np.mean([errors(of_equal_lengths(chosen)) for _ in range(DRAWS)]),
            "from_halves": np.mean([errors(one) for one in from_halves]),
        }


def time_lists(models: ModelSet, sizes: Sequence[int]) -> None:
    """Print the processor time for words drawn from CMUdict, with its loading."""
    known = [
        word
        for word, ways in load_lexicon().items()
        if word.isalpha() and all(phone in models for phone in " ".join(ways).split())
    ]
    hmmdiv.word_divergences(models, known[:2])
    for size in sizes:
        words = np.random.default_rng(0).choice(known, size, replace=False).tolist()
        start = time.process_time()
        hmmdiv.choose_vocabulary(models, words, CHOSEN)
        print(f"{size} words: {time.process_time() - start:.1f} s", flush=True)


def main() -> None:
    """Print the table, or the times."""
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("results", type=Path)
    parser.add_argument("groups", nargs="*")
    parser.add_argument("--time", type=int, nargs="+", metavar="WORDS")
    arguments = parser.parse_args()
    results = hmmdiv.load_results(arguments.results)
    groups = arguments.groups or results.table("groups")["group"].astype(str).unique().tolist()
    if arguments.time:
        time_lists(results.models(groups[0]), arguments.time)
        return
    rows = [row for g in groups for row in evaluate(arguments.results, g, results.models(g))]
    print(pd.DataFrame(rows).to_string(index=False, float_format="{:.2f}".format))


if __name__ == "__main__":
    main()
