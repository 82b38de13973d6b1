"""One pass of training and of recognition beside HTK's, on shapes other than the default."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from benchmarks.htk import Htk
from benchmarks.hypotheses import agreement, default_grammar, recognise
from benchmarks.processes import cpu_a_call
from benchmarks.setting import Setting
from benchmarks.speech import ITERATIONS, Clip, lengthened, read_clips, shortened, speech_of
from benchmarks.table import Row, difference, race
from benchmarks.workflow import FEATURES, plain_study
from hmmdiv import ModelSet, load_models
from hmmdiv.corpus.manifest import Word
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.model.mixtures import split_heaviest
from hmmdiv.model.topology import with_pauses
from hmmdiv.settings.features import STATICS
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.accumulate import accumulate
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.update import update

TRAIN_SECONDS, TEST_SECONDS = 900, 240
CHECK_EVERY = 12
"""HTK's beams lose some best paths, so the sides are compared on a sample, without them."""


def measure(setting: Setting) -> Iterator[Row]:
    """Each case changes one thing, and trains models of its own for both sides to use."""
    study = plain_study(setting)
    train, test = read_clips(study, "train", TRAIN_SECONDS), read_clips(study, "test", TEST_SECONDS)
    trained = load_models(study.typical_cell().models(ITERATIONS))

    yield from _case(setting, "Default shape", train, test)
    yield from _case(setting, "1 Gaussian", train, test, gaussians=1)
    yield from _case(setting, "32 Gaussians", train, test, gaussians=32)
    yield from _case(setting, "5 states", train, test, model={"states": 5})
    train_13, test_13 = ([Clip(u, x[:, :STATICS].copy()) for u, x in s] for s in (train, test))
    statics = FEATURES.model_copy(update={"deltas": 0})
    yield from _case(setting, "13 features", train_13, test_13, features=statics)
    yield from _case(setting, "150 phones", _with_phones(train, 150), test)
    short_train, short_test = (list(shortened(side, 0.5, trained)) for side in (train, test))
    yield from _case(setting, "Half-second utterances", short_train, short_test)
    long_train, long_test = (list(lengthened(side, 40)) for side in (train, test))
    yield from _case(setting, "40-second utterances", long_train, long_test, taught_by=train)


def _case(
    setting: Setting,
    name: str,
    train: Sequence[Clip],
    test: Sequence[Clip],
    *,
    gaussians: int = 8,
    taught_by: Sequence[Clip] | None = None,
    **sections: Any,
) -> Iterator[Row]:
    recipe = RecipeSections(**{"features": FEATURES} | sections)
    models = _trained(taught_by or train, recipe, gaussians)
    htk = Htk(setting.options.htk, setting.fresh("untuned"), models)

    data, sample = TranscribedDataset(speech_of(train)), train[::CHECK_EVERY]
    ours = cpu_a_call(lambda: update(models, accumulate(models, data)), 2)
    theirs, _ = htk.reestimate(train, pruned=True)
    fit = accumulate(models, TranscribedDataset(speech_of(sample))).fit
    gap = abs(fit.log_likelihood / fit.frames - htk.reestimate(sample, pruned=False)[1])
    check = difference("log-likelihoods a frame", gap, 1e-3)
    yield race(f"{name}: a training pass", ours, "HERest", theirs, 8, check)

    speech, grammar, sample = speech_of(test), default_grammar(models), test[::CHECK_EVERY]
    ours = cpu_a_call(lambda: recognise(models, grammar, speech), 2)
    theirs, _ = htk.recognise(test, pruned=True)
    _, heard = htk.recognise(sample, pruned=False)
    check = agreement(recognise(models, grammar, speech_of(sample)), heard)
    yield race(f"{name}: a recognition pass", ours, "HVite", theirs, 25, check)


def _trained(clips: Sequence[Clip], recipe: RecipeSections, gaussians: int) -> ModelSet:
    """Sharp enough models that HTK's beams prune as they do late in a study."""
    data = TranscribedDataset(speech_of(clips))
    models = with_pauses(flat_start(data, recipe))
    doublings = [2**power for power in range(1, gaussians.bit_length())]
    for size in [1] * 6 + sorted(2 * doublings):
        models = replace(models, mixtures=split_heaviest(models.mixtures, size))
        models, _ = update(models, accumulate(models, data))
    return models


def _with_phones(clips: Sequence[Clip], count: int) -> list[Clip]:
    """Phones get names of their own in their commonest left contexts, until there are so many."""

    def contexts(word: Word) -> list[tuple[str, str]]:
        return list(pairwise(["", *word.pronunciations[0].split()]))

    pairs = Counter(pair for u, _ in clips for word in u.words for pair in contexts(word))
    names: dict[tuple[str, str], str] = {}
    for pair, _ in pairs.most_common():
        if len({names.get(each, each[1]) for each in pairs}) < count:
            names[pair] = "_".join(pair[::-1])

    def renamed(word: Word) -> Word:
        return Word(word.text, [" ".join(names.get(pair, pair[1]) for pair in contexts(word))])

    return [Clip(replace(u, words=list(map(renamed, u.words))), frames) for u, frames in clips]
