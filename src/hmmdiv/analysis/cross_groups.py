"""Each group's models on the other groups' speakers, and against the other groups' models."""

import pandas as pd

from hmmdiv.analysis.folds import average_folds
from hmmdiv.analysis.resampling import COUNTS, ONE_SPEAKER, interval, resample_speakers
from hmmdiv.analysis.tables import distinct

_PAIR = ["recipe", "group", "other"]


def as_series(speakers: pd.DataFrame) -> pd.DataFrame:
    """In the form of speakers.tsv: a speaker meets each group's models as if an iteration's."""
    return speakers.assign(group=speakers["other"], iteration=pd.factorize(speakers["group"])[0])


def cross_groups_table(speakers: pd.DataFrame, seed: int) -> pd.DataFrame:
    """The accuracy of the models of `group` on the speakers of `other`, pooled over folds.

    `difference` is that less the accuracy of the speakers' own group's models, paired by speaker.
    """
    groups = distinct(speakers, "group")
    accuracies = resample_speakers(as_series(speakers), seed)
    pairs = speakers.groupby(_PAIR, sort=False)
    perplexities = speakers.drop_duplicates([*_PAIR, "fold"]).groupby(_PAIR, sort=False)
    estimates = []
    counts = pairs[COUNTS].sum().reset_index()
    for recipe, group, other in counts[_PAIR].to_numpy():
        observed, resampled = accuracies[recipe, other]
        these, own = groups.index(group), groups.index(other)
        low, high = interval(resampled[:, these] - resampled[:, own])
        difference = observed[these] - observed[own]
        estimates.append([observed[these], difference, low, high, ONE_SPEAKER * bool(low != low)])
    table = pd.DataFrame(estimates, columns=["accuracy", "difference", "low", "high", "reason"])
    table.insert(4, "bigram_perplexity", perplexities["bigram_perplexity"].mean().to_numpy())
    return pd.concat([counts, table], axis=1)


def cross_add_table(each_fold: pd.DataFrame) -> pd.DataFrame:
    """The mean over folds, in both directions, of a table that has each pair of groups once."""
    table = average_folds(each_fold, [*_PAIR, "method", "phone"])
    mirrored = table.assign(group=table["other"], other=table["group"])
    both = pd.concat([table, mirrored[mirrored["group"] != mirrored["other"]]], ignore_index=True)
    order = {name: distinct(table, name) for name in _PAIR}
    return both.sort_values(_PAIR, key=lambda c: c.map(order[str(c.name)].index), kind="stable")
