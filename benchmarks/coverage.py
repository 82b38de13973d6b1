"""How often the tables' 95% intervals hold the truth, on speakers drawn from a finished study.

    python -m benchmarks.coverage RESULTS [--trials N]

The first recipe's test speakers are the population. Its last iteration and its middle one stand for
two recipes, or for two ages of the same speakers. A trial that gives no interval is not counted.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.random import Generator

from hmmdiv.analysis.accuracy import ERRORS, accuracy_interval, pooled_accuracy
from hmmdiv.analysis.contrasts import DIFFERENCE_COLUMNS, Contrasts, GroupEstimates
from hmmdiv.analysis.correlation import interval_over_speakers, partial, pearson
from hmmdiv.analysis.jackknife import ALPHA, Jackknife, t_interval
from hmmdiv.analysis.tables import distinct, read_table, rows_where
from hmmdiv.analysis.tracking import windows
from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.inference.phone_errors import percent_accuracy

SIZES = (2, 3, 5, 12, 60)
UNEQUAL_SPEECH = 0.7
"""The standard deviation of the logarithm of how much a speaker says: a factor of two."""


class Population(NamedTuple):
    """Speakers' errors (speakers, iterations) and reference phones (speakers, 1)."""

    errors: Float64Array
    phones: Float64Array

    @property
    def truth(self) -> Float64Array:
        """The accuracy of all the speakers, by iteration."""
        return np.asarray(percent_accuracy(self.errors.sum(axis=0), self.phones.sum()))

    def sample(self, drawn: IntArray, amounts: Float64Array | float = 1) -> Jackknife:
        """The accuracy of the drawn speakers, who are named by their places."""
        names = [str(place) for place in range(len(drawn))]
        return pooled_accuracy(self.errors[drawn] * amounts, self.phones[drawn] * amounts, names)

    def draw(self, rng: Generator, size: int, spread: float = 0) -> Jackknife:
        """The accuracy of speakers drawn with replacement, who are in no other sample."""
        drawn = rng.integers(len(self.errors), size=size)
        sample = self.sample(drawn, rng.lognormal(0, spread, (size, 1)))
        return replace(sample, speakers=[str(name) for name in rng.integers(2**62, size=size)])


Trial = Callable[[Generator, int], float]
"""Given the number of speakers: 1 if the interval holds the truth, 0 if not, NaN if none."""


def coverage(trial: Trial, size: int, trials: int) -> float:
    """In percent. NaN if no trial gives an interval."""
    rng = np.random.default_rng(size)
    return 100 * float(pd.Series([trial(rng, size) for _ in range(trials)]).mean())


def trials_of(one: Population, other: Population) -> dict[str, Trial]:
    """Trials of accuracy and of each kind of difference. `other` is a second group."""
    middle = (len(one.truth) - 1) // 2
    gain, gap = one.truth[-1] - one.truth[middle], one.truth[-1] - other.truth[-1]
    pair = np.array([[0, 1]])

    def accuracy(rng: Generator, size: int, spread: float = 0) -> float:
        return _holds(*accuracy_interval(one.draw(rng, size, spread)[-1]), one.truth[-1])

    def different(rng: Generator, size: int) -> float:
        """No speaker twice, with the variance reduced as a finite population requires."""
        if 2 * size > len(one.errors):
            return np.nan
        sample = one.sample(rng.choice(len(one.errors), size, replace=False))[-1]
        error = sample.standard_error * np.sqrt(1 - size / len(one.errors))
        return _holds(*t_interval(sample.observed, error, sample.degrees_of_freedom), one.truth[-1])

    def groups(rng: Generator, size: int, other_size: int = 0) -> float:
        both = [one.draw(rng, size)[-1], other.draw(rng, other_size or size)[-1]]
        return _contrasts_hold(GroupEstimates(both).contrasts(pair, [1, -1]), gap)

    def recipes(rng: Generator, size: int) -> float:
        sample = one.draw(rng, size)
        return _contrasts_hold(GroupEstimates([sample[-1] - sample[middle]]).each(), gain)

    def sharing(rng: Generator, size: int) -> float:
        drawn, shift = rng.integers(len(one.errors), size=2 * size), size // 2
        later = one.sample(drawn[shift : shift + size])[-1]
        later = replace(later, speakers=[str(place + shift) for place in range(size)])
        both = GroupEstimates([later, one.sample(drawn[:size])[middle]])
        return _contrasts_hold(both.contrasts(pair, [1, -1]), gain)

    def overall(rng: Generator, size: int) -> float:
        p = GroupEstimates([one.draw(rng, size)[-1] for _ in range(5)]).overall_test().p
        return _holds(ALPHA, 1, p)

    return {
        "accuracy": accuracy,
        "accuracy, no speaker twice": different,
        "accuracy, speakers who say unequal amounts": lambda g, n: accuracy(g, n, UNEQUAL_SPEECH),
        "difference between groups": groups,
        "difference from a group of 60": lambda g, n: groups(g, n, 60),
        "difference between groups that share half their speakers": sharing,
        "paired difference": recipes,
        "overall test passes five equal groups": overall,
    }


def all_pairs(groups: list[Population]) -> Trial:
    """The trial of whether the simultaneous intervals all hold."""
    pairs = np.array(list(combinations(range(len(groups)), 2)))
    truths = np.array([group.truth[-1] for group in groups])[pairs] @ [1, -1]

    def trial(rng: Generator, size: int) -> float:
        estimates = GroupEstimates([group.draw(rng, size)[-1] for group in groups])
        return _contrasts_hold(estimates.contrasts(pairs, [1, -1]), truths)

    return trial


def correlation(group: Population, measure: Float64Array, given: Float64Array | None) -> Trial:
    """The trial of r, or of the partial r, in a window chosen at random."""
    spans = [slice(first - 1, last) for first, last in windows(len(measure))]

    def trial(rng: Generator, size: int) -> float:
        window = spans[rng.integers(len(spans))]
        x, y = group.truth[window], measure[None, window]
        z = None if given is None else given[window]
        low, high = interval_over_speakers(group.draw(rng, size)[window], y, z)
        return _holds(low, high, pearson(x, y) if z is None else partial(x, y, z))

    return trial


def _contrasts_hold(contrasts: Contrasts, truths: Float64Array) -> float:
    columns = zip(*contrasts.rows(len(contrasts.values)), strict=True)
    cells = dict(zip(DIFFERENCE_COLUMNS, columns, strict=True))
    return _holds(cells["simultaneous_low"], cells["simultaneous_high"], truths)


def _holds(low: object, high: object, truth: object) -> float:
    low, high, truth = (np.asarray(numbers, float) for numbers in (low, high, truth))
    return (
        np.nan if np.isnan(low + truth).any() else float(np.all((low <= truth) & (truth <= high)))
    )


def _population(speakers: pd.DataFrame) -> Population:
    shape = (-1, speakers["iteration"].nunique())
    phones = speakers["reference_phones"].to_numpy(float).reshape(shape)
    return Population(speakers[ERRORS].to_numpy(float).sum(axis=1).reshape(shape), phones[:, :1])


def _trials(tables: Path) -> Iterator[tuple[str, str, Trial]]:
    speakers, log = (read_table(tables / f"{name}.tsv") for name in ("speakers", "iterations"))
    speakers, log = (rows_where(table, recipe=log["recipe"][0]) for table in (speakers, log))
    groups = {g: _population(rows_where(speakers, group=g)) for g in distinct(speakers, "group")}
    everyone = _population(speakers)
    largest = max(groups.values(), key=lambda group: len(group.errors))
    for what, trial in trials_of(everyone, largest).items():
        yield what, "all", trial
    if len(groups) > 1:
        yield "simultaneous intervals, all at once", "each", all_pairs(list(groups.values()))
    for name, group in groups.items():
        trials, own = trials_of(group, largest), rows_where(log, group=name)
        gadd, likelihood = (own[column].to_numpy(float) for column in ("gadd", "log_likelihood"))
        trials["r of GADD"] = correlation(group, gadd, None)
        trials["partial r of GADD"] = correlation(group, gadd, likelihood)
        differences = "difference between groups", "paired difference"
        for what in (*[*trials][:2], *differences, *[*trials][-2:]):
            yield what, name, trials[what]


def main() -> None:
    """Print the coverage in percent, a row a statistic and population."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("results", type=Path)
    parser.add_argument("--trials", type=int, default=2000)
    options = parser.parse_args()
    print("interval", "group", *(f"{size} speakers" for size in SIZES), sep="\t")
    for what, group, trial in _trials(options.results / "tables"):
        covered = (f"{coverage(trial, size, options.trials):.1f}" for size in SIZES)
        print(what, group, *covered, sep="\t", flush=True)


if __name__ == "__main__":
    main()
