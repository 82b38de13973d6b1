"""Each group's models on the other groups' speakers, and against the other groups' models."""

import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS, accuracies_in, accuracy_interval
from hmmdiv.analysis.contrasts import DIFFERENCE_COLUMNS, GroupEstimates
from hmmdiv.analysis.folds import average_folds
from hmmdiv.analysis.tables import distinct

TEST_ONLY = "no difference: the group is for test only, and has no models of its own"

_PAIR = ["recipe", "group", "other"]
_ENDS = ("accuracy_low", "accuracy_high")


def as_series(speakers: pd.DataFrame) -> pd.DataFrame:
    """In the form of speakers.tsv: a speaker meets each group's models as if an iteration's."""
    return speakers.assign(group=speakers["other"], iteration=pd.factorize(speakers["group"])[0])


def cross_groups_table(speakers: pd.DataFrame) -> pd.DataFrame:
    """The accuracy of the models of `group` on the speakers of `other`, pooled over folds.

    `difference` is that less the accuracy of the speakers' own group's models, paired by speaker.
    A recipe's pairs of different groups are adjusted together.
    """
    groups = distinct(speakers, "group")
    # When the split is by utterance, or the group is for test only, a speaker is in every fold.
    pooled = speakers.groupby([*_PAIR, "speaker"], sort=False)[COUNTS].sum().reset_index()
    accuracies = accuracies_in(as_series(pooled))
    counts = speakers.groupby(_PAIR, sort=False)[COUNTS].sum().reset_index()
    rows = []
    for recipe, group, other in counts[_PAIR].to_numpy():
        these = accuracies[recipe, other][groups.index(group)]
        numbers = map(float, (these.observed, *accuracy_interval(these)))
        row: dict[str, object] = dict(zip(("accuracy", *_ENDS), numbers, strict=True))
        if other not in groups:
            rows.append(row | {"reason": TEST_ONLY})
        elif group == other:
            rows.append(row | {"difference": 0.0, "low": 0.0, "high": 0.0, "reason": ""})
        else:
            own = accuracies[recipe, other][groups.index(other)]
            [loss] = GroupEstimates([these - own]).each().rows(len(groups) * (len(groups) - 1))
            rows.append(row | dict(zip(DIFFERENCE_COLUMNS, loss, strict=True)))
    table = pd.DataFrame(rows, columns=["accuracy", *DIFFERENCE_COLUMNS, *_ENDS])
    perplexities = speakers.drop_duplicates([*_PAIR, "fold"]).groupby(_PAIR, sort=False)
    table.insert(4, "bigram_perplexity", perplexities["bigram_perplexity"].mean().to_numpy())
    return pd.concat([counts, table], axis=1)


def cross_add_table(each_fold: pd.DataFrame) -> pd.DataFrame:
    """The mean over folds, in both directions, of a table that has each pair of groups once."""
    table = average_folds(each_fold, [*_PAIR, "method", "phone"])
    mirrored = table.assign(group=table["other"], other=table["group"])
    both = pd.concat([table, mirrored[mirrored["group"] != mirrored["other"]]], ignore_index=True)
    order = {name: distinct(table, name) for name in _PAIR}
    return both.sort_values(_PAIR, key=lambda c: c.map(order[str(c.name)].index), kind="stable")
