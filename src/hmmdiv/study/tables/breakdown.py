"""Accuracy by the columns that `breakdown` names, without the cells that could expose a speaker."""

from collections.abc import Sequence

import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS
from hmmdiv.analysis.breakdown import breakdown_tables, cells_table, value_order
from hmmdiv.analysis.tables import distinct, rows_where, write_table
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.files.tsv import read_rows
from hmmdiv.study.attributes import ids_in, is_private, one_spelling, require_columns
from hmmdiv.study.layout import Layout
from hmmdiv.study.tables.small_cells import LEAST_SPEAKERS, Crowds, Share, in_large_cells

MOST_VALUES = 30
"""Beyond this there are hundreds of pairs, and the column is more likely a measurement or an id."""

PRIVATE = "Its values look like ids, paths or transcripts, so none is shared."
TOO_MANY = f"It has over {MOST_VALUES} values, so none is shared. Put them into fewer classes."
TOO_FEW = f"Some speakers are left out, so that each is hidden among at least {LEAST_SPEAKERS}."
ALL_TOO_FEW = f"No value would hide a speaker among at least {LEAST_SPEAKERS}, so none is shared."

_CELL = ["recipe", "column", "group", "value", "speaker"]


def gather_breakdown(
    layout: Layout, asked: Sequence[str], manifest: Sequence[Utterance], errors: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """The tables to share, by name, from the final COUNTS of each recipe and test utterance.

    Every cell, however small, goes into breakdown.tsv in each recipe's own folder.
    """
    if not asked:
        return {}
    attributes = {row["utterance"]: row for row in read_rows(layout.attributes)}
    by_name, ids = {utterance.name: utterance for utterance in manifest}, ids_in(manifest)
    tested = errors.drop_duplicates("utterance")
    crowds = Crowds(zip(tested["speaker"], tested["group"], strict=True))
    whole, shared, left_out = [], [], []
    for column in require_columns(asked, next(iter(attributes.values()))):
        values = one_spelling([attributes[name][column] for name in tested["utterance"]])
        shares = dict(
            zip(tested.utterance, map(Share, tested.speaker, tested.group, values), strict=True)
        )
        known = {share for share in shares.values() if share.value}
        large = in_large_cells(known)
        candidates = [(by_name[name], one.value) for name, one in shares.items() if one in large]
        shown: set[Share] = set()
        if is_private(column, candidates, ids):
            reason = PRIVATE
        elif len({share.value for share in large}) > MOST_VALUES:
            reason = TOO_MANY
        else:
            shown = crowds.reveal({*shares.values()})
            reason = (TOO_FEW if shown else ALL_TOO_FEW) if known - shown else ""
        left_out.append(
            {"column": column, **_left_out([*shares.values()], shown), "reason": reason}
        )
        counts = _by_speaker(errors, column, dict(zip(shares, values, strict=True)))
        whole.append(counts)
        rows = map(Share, counts["speaker"], counts["group"], counts["value"])
        shared.append(counts.loc[[share in shown for share in rows]])
    cells = cells_table(pd.concat(whole))
    for recipe in distinct(errors, "recipe"):
        write_table(layout.whole_breakdown(recipe), rows_where(cells, recipe=recipe))
    return breakdown_tables(pd.concat(shared)) | {"breakdown_left_out": pd.DataFrame(left_out)}


def _by_speaker(errors: pd.DataFrame, column: str, values: dict[str, str]) -> pd.DataFrame:
    table = errors.assign(column=column, value=errors["utterance"].map(values))
    table = table[table["value"] != ""].groupby(_CELL)[COUNTS].sum().reset_index()
    orders = {name: distinct(errors, name) for name in ("recipe", "group")}
    orders["value"] = sorted({*values.values()}, key=value_order)
    places = {name: {one: at for at, one in enumerate(order)} for name, order in orders.items()}
    table = table.sort_values([*places], key=lambda c: c.map(places[str(c.name)]), kind="stable")
    return table[table["reference_phones"] > 0]


def _left_out(shares: list[Share], shown: set[Share]) -> dict[str, int]:
    """Counts from the share that each test utterance belongs to."""
    missing = [share.speaker for share in shares if not share.value]
    return {
        "speakers": len({share.speaker for share in shares}),
        "missing_speakers": len({*missing}),
        "missing_utterances": len(missing),
        "withheld_speakers": len({s.speaker for s in shares if s.value and s not in shown}),
    }
