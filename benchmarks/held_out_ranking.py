"""How well each measure ranks model sets by their test accuracy, in each group of a study.

    python -m benchmarks.held_out_ranking RESULTS [GROUP ...]

RESULTS is a study's output folder, of which only the corpus and the default features are read. The
model sets have 4 shares of the training speakers and 1 to 32 Gaussians a state. All are recognised
with the usual weights, so that the held-out speakers have no part in the accuracies.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from hmmdiv.diagnostics.held_out_separability import MEASURED_SECONDS, segment_posteriors
from hmmdiv.divergence.measures import measure_models
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.inference.scoring import Scorer, accuracy
from hmmdiv.inference.search import decoder_of
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.parallel import one_blas_thread
from hmmdiv.settings.load import parse_sections
from hmmdiv.settings.recipe import USUAL_WEIGHTS
from hmmdiv.study.datasets import StoredDataset
from hmmdiv.study.layout import Layout
from hmmdiv.training.held_out import Sample, hold_out, train_on_kept
from hmmdiv.training.series import train_group

SHARES = (0.125, 0.25, 0.5, 1)
STEPS = 4
"""Iterations at each size."""
RECIPE = parse_sections({"training": {"mixtures": [2 ** (i // STEPS) for i in range(6 * STEPS)]}})
MEASURES = ("held_out_separability", "gadd", "separability", "log_likelihood", "seconds")
SEED = 0


def model_sets(layout: Layout, group: str) -> Iterator[dict[str, float]]:
    """Yields the accuracy and the measures of each share and size."""
    stored = StoredDataset(layout, "default", RECIPE.features, 1, group)
    test, phones = stored.test(None), None
    scorer = Scorer(test.utterances, layout.folding())
    for share in SHARES:
        training = stored.training(None, share)
        division = hold_out(training, stored.training(None, 1), SEED)
        ((_, without),) = train_on_kept(division, RECIPE)
        sample = Sample(division.held[group], MEASURED_SECONDS, SEED)
        iterations = range(1, RECIPE.training.iterations + 1)
        series = list(train_group(TranscribedDataset(training), RECIPE, iterations, None))
        # GADD is always over the same phones: those that the least speech has enough of.
        phones = phones or list(series[-1].models.measured())
        for iteration in series[STEPS - 1 :: STEPS]:
            models, other = iteration.models, without[iteration.number - 1]
            measures = measure_models(models.select(phones), ["bound"], SEED).measures
            decoder = decoder_of(models, SearchWeights(**USUAL_WEIGHTS))
            held_out = segment_posteriors(other, sample.adapted_to(other)).separability
            yield {
                "speakers": len({u.speaker for u in training.utterances}),
                "gaussians": RECIPE.training.mixtures[iteration.number - 1],
                "accuracy": accuracy(scorer.score(decoder.transcribe(test))),
                "held_out_separability": held_out or np.nan,
                **{name: float(measures[name] or np.nan) for name in ("gadd", "separability")},
                "log_likelihood": iteration.fit.per_frame,
                "seconds": sum(u.seconds for u in training.utterances),
            }


def verdicts(sets: pd.DataFrame) -> pd.DataFrame:
    """Returns each measure's ρ, and the most accuracy lost at any share by the size it picks."""
    by_share, rows = sets.groupby("seconds"), {}
    for name in MEASURES:
        picked = sets["accuracy"][by_share[name].idxmax()].to_numpy()
        rows[name] = {
            "rho": sets[name].corr(sets["accuracy"], method="spearman"),
            "points lost": (by_share["accuracy"].max().to_numpy() - picked).max(),
        }
    return pd.DataFrame(rows).T


@one_blas_thread()
def main(results: str, *groups: str) -> None:
    """Print each group's model sets and verdicts."""
    layout = Layout(results)
    for group in groups or layout.trained_groups():
        sets = pd.DataFrame(model_sets(layout, group))
        tables = (table.round(3).to_string() for table in (sets, verdicts(sets)))
        print(f"Group {group}", *tables, "", sep="\n", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
