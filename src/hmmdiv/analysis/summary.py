"""The lines that a run prints at its end."""

from collections.abc import Iterable, Iterator

import pandas as pd

from hmmdiv.analysis.accuracy import ERRORS, FEW_SPEAKERS
from hmmdiv.analysis.breakdown import ALL_GROUPS
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.analysis.tracking import headline, last_iterations
from hmmdiv.analysis.training_size import sizes_differ

SYNTHETIC = "Synthetic speech: these results say nothing about real speakers."
SAME_SPEAKERS = "Same speakers in training and test: these results say nothing about new speakers."

_KEY = (
    "S, D and I are substitutions, deletions and insertions, in % of the reference phones.",
    "r correlates GADD with accuracy over iterations.",
)
_FEW = f"* fewer than {FEW_SPEAKERS} test speakers"
_UNEQUAL = "The groups' training sizes differ, which by itself moves GADD and accuracy."
_LEFT_OUT = ["column", "withheld_speakers", "speakers", "reason"]

Tables = dict[str, pd.DataFrame]


def is_synthetic(corpus: pd.DataFrame) -> bool:
    """Whether the corpus table describes synthetic speech."""
    return _answers(corpus, "synthetic") != ["false"]


def has_same_speakers(corpus: pd.DataFrame) -> bool:
    """Whether the corpus table says that the test speakers also trained the models."""
    return _answers(corpus, "same_speakers") == ["true"]


def cautions(corpus: pd.DataFrame) -> list[str]:
    """The sentences that must stand wherever this corpus's results appear."""
    return [SYNTHETIC] * is_synthetic(corpus) + [SAME_SPEAKERS] * has_same_speakers(corpus)


def _answers(corpus: pd.DataFrame, key: str) -> list[str]:
    # A spreadsheet saves "false" in capitals.
    return [text.lower() for text in rows_where(corpus, key=key)["text"]]


def summary_text(tables: Tables) -> str:
    """Each recipe and group's final accuracy and GADD, and their correlation over iterations."""
    parts = [cautions(tables["corpus"])]
    for recipe in distinct(tables["groups"], "recipe"):
        parts += [[*_own_groups(tables, recipe)], [*_test_only(tables, recipe)]]
        parts.append([*_breakdown(tables, recipe)])
    parts.append([*_withheld(tables)])
    return "\n\n".join("\n".join(lines) for lines in [*parts, _KEY] if lines) + "\n"


def _own_groups(tables: Tables, recipe: str) -> Iterator[str]:
    final = last_iterations(rows_where(tables["iterations"], recipe=recipe))
    groups = rows_where(tables["groups"], recipe=recipe)
    few = groups["few_test_speakers"]
    sizes = zip(groups["train_speakers"], 60 * groups["train_hours"], strict=True)
    columns = {
        "group": _starred(final["group"], few),
        **_scores(final),
        "trained on": [f"{speakers} / {minutes:.1f}" for speakers, minutes in sizes],
        "GADD": _numbers(final["gadd"], 1),
    }
    notes = [_FEW] * bool(few.any()) + [_UNEQUAL] * sizes_differ(groups)
    gadd = rows_where(tables["correlations"], recipe=recipe, measure="gadd")
    for whole in (False, True):
        rows = headline(gadd, whole=whole)
        columns[f"r (1-{rows['last_iteration'].iloc[0]})"] = _numbers(rows["r"], 3)
        notes += [f"- no r: {reason}" for reason in rows["reason"][rows["r"].isna()]]
    yield (
        f"Recipe {recipe}, after iteration {final['iteration'].iloc[0]}. "
        "A group's own training speech is in speakers / minutes."
    )
    yield from _aligned(columns)
    yield from (f"  {note}" for note in dict.fromkeys(notes))


def _test_only(tables: Tables, recipe: str) -> Iterator[str]:
    if "test_only" not in tables:
        return
    groups = tables["test_only"][["group", "few_test_speakers"]].rename(columns={"group": "other"})
    rows = groups.merge(rows_where(tables["cross_groups"], recipe=recipe), on="other")
    names = _starred(rows["other"], rows["few_test_speakers"])
    yield f"Recipe {recipe}, on the groups that are for test only."
    yield from _aligned({"group": names, "models of": list(rows["group"]), **_scores(rows)})
    if rows["few_test_speakers"].any():
        yield f"  {_FEW}"


def _breakdown(tables: Tables, recipe: str) -> Iterator[str]:
    if "breakdown" not in tables:
        return
    rows = rows_where(tables["breakdown"], recipe=recipe, group=ALL_GROUPS)
    if len(rows):
        yield f"Recipe {recipe}, by breakdown. Accuracy is adjusted for the group."
        yield from _aligned(
            {name: [*map(str, rows[name])] for name in ("column", "value", "speakers")}
            | {"accuracy %": _numbers(rows["accuracy"], 2)}
        )


def _withheld(tables: Tables) -> Iterator[str]:
    if "breakdown_left_out" not in tables:
        return
    rows = tables["breakdown_left_out"].query("reason != ''")
    for column, withheld, speakers, reason in rows[_LEFT_OUT].to_numpy():
        yield f"Breakdown by {column}: {withheld} of {speakers} speakers withheld. {reason}"
    if len(rows):
        yield "Every cell is in recipes/RECIPE/breakdown.tsv, which is not for sharing."


def _scores(rows: pd.DataFrame) -> dict[str, list[str]]:
    rates = {name[0].upper(): 100 * rows[name] / rows["reference_phones"] for name in ERRORS}
    errors = {letter: _numbers(rate, 1) for letter, rate in rates.items()}
    return {"accuracy %": _numbers(rows["accuracy"], 2), **errors}


def _starred(names: Iterable[str], few: Iterable[bool]) -> list[str]:
    return [name + "*" * flag for name, flag in zip(names, few, strict=True)]


def _numbers(column: pd.Series, decimals: int) -> list[str]:
    return [f"{value:.{decimals}f}" if value == value else "-" for value in column]


def _aligned(columns: dict[str, list[str]]) -> list[str]:
    padded = []
    for index, (title, cells) in enumerate(columns.items()):
        width = max(map(len, [title, *cells]))
        padded.append([f"{cell:{'>' if index else '<'}{width}}" for cell in [title, *cells]])
    return ["  " + "   ".join(row) for row in zip(*padded, strict=True)]
