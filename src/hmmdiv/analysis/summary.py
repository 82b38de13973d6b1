"""The lines that a run prints at its end."""

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.analysis.tracking import headline, last_iterations

SYNTHETIC = "Synthetic speech: these results say nothing about real speakers."


def is_synthetic(corpus: pd.DataFrame) -> bool:
    """Whether the corpus table describes synthetic speech."""
    # A spreadsheet saves "false" in capitals.
    return [text.lower() for text in rows_where(corpus, key="synthetic")["text"]] != ["false"]


def summary_text(tables: dict[str, pd.DataFrame]) -> str:
    """Each recipe and group's final accuracy and GADD, and their correlation over iterations."""
    lines = [SYNTHETIC, ""] if is_synthetic(tables["corpus"]) else []
    gadd = rows_where(tables["correlations"], measure="gadd")
    for recipe in distinct(tables["groups"], "recipe"):
        final = last_iterations(rows_where(tables["iterations"], recipe=recipe))
        few = rows_where(tables["groups"], recipe=recipe)["few_test_speakers"]
        columns = {
            "group": [name + "*" * flag for name, flag in zip(final.group, few, strict=True)],
            "accuracy %": _numbers(final["accuracy"], 2),
            "GADD": _numbers(final["gadd"], 1),
        }
        notes = [f"* fewer than {FEW_SPEAKERS} test speakers"] if few.any() else []
        for whole in (False, True):
            rows = headline(rows_where(gadd, recipe=recipe), whole=whole)
            columns[f"r (1-{rows['last_iteration'].iloc[0]})"] = _numbers(rows["r"], 3)
            notes += [f"- no r: {reason}" for reason in rows["reason"][rows["r"].isna()]]
        lines += [
            f"Recipe {recipe}, after iteration {final['iteration'].iloc[0]}. "
            "r correlates GADD with accuracy over iterations.",
            *_aligned(columns),
            *(f"  {note}" for note in dict.fromkeys(notes)),
            "",
        ]
    return "\n".join(lines)


def _numbers(column: pd.Series, decimals: int) -> list[str]:
    return [f"{value:.{decimals}f}" if value == value else "-" for value in column]


def _aligned(columns: dict[str, list[str]]) -> list[str]:
    padded = []
    for index, (title, cells) in enumerate(columns.items()):
        width = max(map(len, [title, *cells]))
        padded.append([f"{cell:{'>' if index else '<'}{width}}" for cell in [title, *cells]])
    return ["  " + "   ".join(row) for row in zip(*padded, strict=True)]
