"""How well wrong transcripts and wrong phones are found, on the corpus of a finished study.

    python -m benchmarks.transcripts RESULTS [--trials N]

The faults are made here, at random. The corpus's own transcripts count as right, so any that are
truly wrong count against the method. Each measure has a control that knows only durations.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.stats import mannwhitneyu

from hmmdiv.adaptation.speakers import adapted
from hmmdiv.corpus.manifest import Utterance, Word, read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.goodness import TranscriptJudge
from hmmdiv.inference.posteriors import model_names
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.parallel import one_blas_thread
from hmmdiv.recognizer.timing import LEAST_FIT
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.load import load_study
from hmmdiv.study.layout import Layout
from hmmdiv.study.stages.require_fit import MOST
from hmmdiv.symbols import NON_SPEECH
from hmmdiv.training.screening import screen

SWAPPED, REPLACED = 0.02, 0.1


def swap(utterances: Sequence[Utterance], rng: Generator) -> list[Utterance]:
    """Returns the utterances with SWAPPED of them exchanging transcripts, across groups too."""
    changed = list(utterances)
    pairs = rng.choice(len(changed), (round(SWAPPED * len(changed) / 2), 2), replace=False)
    for a, b in pairs:
        changed[a] = replace(utterances[a], words=utterances[b].words)
        changed[b] = replace(utterances[b], words=utterances[a].words)
    return changed


def odd_durations(dataset: Dataset, count: int) -> set[str]:
    """The control: the utterances whose frames a phone lie furthest from their group's median."""
    oddness: dict[str, float] = {}
    for group in dataset.by_group().values():
        names = [u.name for u in group.utterances]
        pace = np.log(group.source.lengths(names) / [len(u.phones) or 1 for u in group.utterances])
        oddness |= zip(names, np.abs(pace - np.median(pace)), strict=True)
    return set(sorted(oddness, key=oddness.__getitem__, reverse=True)[:count])


def measure_swaps(dataset: Dataset, features: FeatureSettings, trials: int, rng: Generator) -> None:
    """Print how many swapped and untouched utterances are listed. The control lists as many."""
    listed = defaultdict(list)
    for _ in range(trials):
        changed = Dataset(swap(dataset.utterances, rng), dataset.source)
        suspects = {u.name for u, _ in screen(changed, features).suspects}
        odd = odd_durations(changed, len(suspects))
        for before, after in zip(dataset.utterances, changed.utterances, strict=True):
            kind = "untouched" if before.phones == after.phones else "swapped"
            listed[before.split, kind].append((before.name in suspects, before.name in odd))
    for (split, kind), rows in sorted(listed.items()):
        ours, control = np.mean(rows, axis=0)
        print(f"{split}, {kind}: {ours:.1%} of {len(rows)} listed (by duration {control:.1%})")


def measure_slips(dataset: Dataset, features: FeatureSettings) -> None:
    """Print which groups stop the study when part of the column of transcripts slips by a row."""
    rows, first = dataset.utterances, dataset.utterances[0].group
    slips = {
        "no row": [False] * len(rows),
        "every row": [True] * len(rows),
        f"group {first}": [u.group == first for u in rows],
        f"training rows of group {first}": [(u.group, u.split) == (first, "train") for u in rows],
        "seven rows in ten": [number % 100 < 70 for number in range(len(rows))],
        "three rows in ten": [number % 100 < 30 for number in range(len(rows))],
    }
    for name, slipped in slips.items():
        moved = [replace(u, words=rows[n - slipped[n]].words) for n, u in enumerate(rows)]
        found = screen(Dataset(moved, dataset.source), features)
        stops = [f"{v.group} {v.split}" for v in found.verdicts if v.wrong_share_low > MOST]
        print(
            f"slip of {name}: {len(found.suspects)} listed, stopped by {', '.join(stops) or 'none'}"
        )


def with_replaced_phones(
    words: Sequence[Word], phones: Sequence[str], rng: Generator
) -> tuple[list[Word], list[bool]]:
    """Returns a word list with REPLACED of its phones changed to any other, and which are true."""
    changed, true = [], []
    for word in words:
        said = word.pronunciations[0].split()
        written = [
            str(rng.choice([other for other in phones if other != phone]))
            if phone in phones and rng.random() < REPLACED
            else phone
            for phone in said
        ]
        changed.append(Word(word.text, [" ".join(written)]))
        true += [a == b for a, b in zip(said, written, strict=True) if a not in NON_SPEECH]
    return changed, true


def area_under_roc(scores: Sequence[float], true: Sequence[bool]) -> float:
    """Returns the chance that a true phone scores over a replaced one."""
    values, kept = np.array(scores), np.array(true)
    return float(mannwhitneyu(values[kept], values[~kept]).statistic / kept.sum() / (~kept).sum())


def measure_alignments(models: ModelSet, test: Dataset, rng: Generator) -> str:
    """Returns how a group's final models judge its test speech, as `align` would."""
    test = adapted(models, test.only(lambda u: {*model_names([u])[:-2]} <= {*models}))
    judge, phones = TranscriptJudge(models), [name for name in models if name not in NON_SPEECH]
    goodness, frames, true, named = [], [], [], []
    for utterance in test.utterances:
        features = test.source.read([utterance.name])
        words, flags = with_replaced_phones(utterance.words, phones, rng)
        if alignment := judge.align(features, words):
            true += flags
            for segment, value in zip(alignment.segments, alignment.goodness, strict=True):
                if segment.name not in NON_SPEECH:
                    goodness.append(value)
                    frames.append(segment.end - segment.start)
        others = [u for u in test.utterances if u.phones != utterance.phones]
        other = others[int(rng.integers(len(others)))]
        named.append([judge.fit(features, u.words) < LEAST_FIT for u in (utterance, other)])
    own, wrong = np.mean(named, axis=0)
    return (
        f"area under the ROC curve {area_under_roc(goodness, true):.3f} (by duration "
        f"{area_under_roc(frames, true):.3f}) over {len(true)} phones; of {len(named)} recordings, "
        f"{own:.1%} named with their own transcript and {wrong:.1%} with another's"
    )


@one_blas_thread()
def main() -> None:
    """Print every measure, for the study's first recipe."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=Path)
    parser.add_argument("--trials", type=int, default=10)
    arguments = parser.parse_args()
    layout, rng = Layout(arguments.results), np.random.default_rng(1)
    study = load_study([layout.config])
    recipe, utterances = study.recipes[0], read_manifest(layout.utterances)
    features = FeatureSettings.model_validate(recipe.features.stored)
    dataset = Dataset(utterances, FeatureStore(layout.features(features), features))
    measure_swaps(dataset, features, arguments.trials, rng)
    measure_slips(dataset, features)
    store = FeatureStore(layout.features(features), recipe.features)
    for experiment in layout.experiments(recipe.name, study.folds):
        group, fold = experiment.group, experiment.fold
        test = [u for u in utterances if u.group == group and u.split_in(fold) == "test"]
        models = read_models(experiment.models(recipe.training.iterations))
        print(f"group {group}: {measure_alignments(models, Dataset(test, store), rng)}", flush=True)


if __name__ == "__main__":
    main()
