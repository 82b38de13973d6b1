"""A short run of benchmarks/coverage.py, on made-up speakers with real speakers' spread."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

simulation = SimpleNamespace(**runpy.run_path(Path(__file__).parents[2] / "benchmarks/coverage.py"))

STEPS = np.arange(1, 10)
TRIALS = 400
# Three standard errors of so many trials are 3.3 points.
LEAST = 91.5


def population(seed, error_rate, spread):
    rng = np.random.default_rng(seed)
    phones = rng.integers(250, 480, (500, 1)).astype(float)
    rates = rng.normal(error_rate, spread, (500, 1)) + rng.normal(0.3, 0.05, (500, 1)) / STEPS
    return simulation.Population(phones * (rates + rng.normal(0, 0.015, rates.shape)), phones)


ONE, OTHER = population(0, 0.5, 0.08), population(1, 0.56, 0.06)
KINDS = simulation.trials_of(ONE, OTHER)


@pytest.mark.parametrize("speakers", [2, 3, 12])
@pytest.mark.parametrize("kind", KINDS)
def test_intervals_on_accuracy_and_differences_cover_what_they_say(kind, speakers):
    covered = simulation.coverage(KINDS[kind], speakers, TRIALS)
    assert covered > LEAST
    assert speakers < 12 or covered < 98.5


def test_simultaneous_intervals_all_hold_together():
    assert simulation.coverage(simulation.all_pairs([ONE, OTHER] * 3), 5, TRIALS) > LEAST


@pytest.mark.parametrize("speakers", [3, 60])
@pytest.mark.parametrize(
    ("measure", "given"), [(np.log(STEPS), None), (-1 / STEPS, None), (STEPS**0.5, -1 / STEPS**0.5)]
)
def test_intervals_on_correlations_cover_even_where_r_is_nearly_one(measure, given, speakers):
    trial = simulation.correlation(ONE, measure, given)
    assert simulation.coverage(trial, speakers, TRIALS) > LEAST
