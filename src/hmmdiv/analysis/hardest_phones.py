"""The phones that each group's models recognise least often, and what they are taken for."""

import numpy as np
import pandas as pd

from hmmdiv.analysis.jackknife import ALPHA, rounded_outwards, t_quantile
from hmmdiv.analysis.tables import rows_where
from hmmdiv.arrays import Float64Array

RIVALS = 3
ONE_SPEAKER = "one test speaker: the interval takes the tokens to be independent"

_RIVAL_COLUMNS = [f"{name}_{k}" for k in range(1, RIVALS + 1) for name in ("heard", "count")]
_COLUMNS = [
    *("recipe", "group", "rank", "phone", "tokens", "speakers", "recognised", "low", "high"),
    *("deleted", *_RIVAL_COLUMNS, "examples", "reason"),
]


def hardest_phones_table(confusions: pd.DataFrame, phones: pd.DataFrame) -> pd.DataFrame:
    """Each scored phone that was said in test, from confusions that have a `speaker` column.

    Phones are ranked by the high end of their intervals, so a rare one cannot lead by chance.
    """
    examples = phones.groupby(["recipe", "group", "scored_as"])["examples"].sum()
    said = confusions[confusions["phone"] != ""]
    parts = []
    for (recipe, group), own in said.groupby(["recipe", "group"], sort=False):
        table = _recognised(own).join(_rivals(own)).rename_axis("phone").reset_index()
        table["examples"] = [examples.get((recipe, group, phone), 0) for phone in table["phone"]]
        table = table.sort_values(["high", "recognised", "phone"])
        table["rank"] = range(1, len(table) + 1)
        parts.append(table.assign(recipe=str(recipe), group=str(group)))
    return pd.concat(parts, ignore_index=True)[_COLUMNS]


def share_interval(correct: Float64Array, tokens: Float64Array) -> tuple[Float64Array, ...]:
    """The 95% interval of each column's share, in percent, from counts with a row a speaker.

    This is Clopper and Pearson's interval on as many independent tokens as would give the
    jackknife's variance (Korn and Graubard, 1998). Unlike a t interval, it has a width when every
    token is wrong. With one speaker the tokens are the sample.
    """
    from scipy.special import betaincinv

    size = tokens.sum(axis=0)
    share = correct.sum(axis=0) / size
    if len(tokens) > 1:
        saying = (tokens > 0).sum(axis=0)
        degrees = np.maximum(1, size**2 / np.square(tokens).sum(axis=0) - 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            left_out = (correct.sum(axis=0) - correct) / (size - tokens)
            spread = left_out.var(axis=0, where=tokens > 0) * (saying - 1)
            size = np.fmin(size, share * (1 - share) / spread)
        size = size * (t_quantile(np.inf) / t_quantile(degrees)) ** 2
    right, wrong = share * size, (1 - share) * size
    low = np.where(right > 0, betaincinv(right, wrong + 1, ALPHA / 2), 0)
    high = np.where(wrong > 0, betaincinv(right + 1, wrong, 1 - ALPHA / 2), 1)
    return rounded_outwards(100 * low, 100 * high)


def _recognised(confusions: pd.DataFrame) -> pd.DataFrame:
    rows, speakers = pd.factorize(confusions["speaker"])
    columns, names = pd.factorize(confusions["phone"])
    tokens, correct = np.zeros((2, len(speakers), len(names)))
    np.add.at(tokens, (rows, columns), confusions["count"])
    right = confusions["count"].where(confusions["phone"] == confusions["heard"], 0)
    np.add.at(correct, (rows, columns), right)
    low, high = share_interval(correct, tokens)
    deleted = rows_where(confusions, heard="").groupby("phone")["count"].sum()
    cells = {
        "tokens": tokens.sum(axis=0).astype(int),
        "speakers": (tokens > 0).sum(axis=0),
        "recognised": 100 * correct.sum(axis=0) / tokens.sum(axis=0),
        "low": low,
        "high": high,
        "deleted": deleted.reindex(names, fill_value=0).to_numpy(),
        "reason": ONE_SPEAKER if len(speakers) == 1 else "",
    }
    return pd.DataFrame(cells, index=names)


def _rivals(confusions: pd.DataFrame) -> pd.DataFrame:
    """Each phone's commonest substitutes and their counts. Ties are in alphabetical order."""
    counts = confusions.groupby(["phone", "heard"])["count"].sum().reset_index()
    cells: dict[str, list[object]] = {phone: [] for phone in counts["phone"]}
    for phone, heard, count in counts.sort_values("count", ascending=False, kind="stable").values:
        if heard not in (phone, ""):
            cells[phone] += [heard, count]
    rows = [(own + ["", 0] * RIVALS)[: 2 * RIVALS] for own in cells.values()]
    return pd.DataFrame(rows, index=list(cells), columns=_RIVAL_COLUMNS)
