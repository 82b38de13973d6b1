"""A folder of tables, as one figure or one part of the page sees it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.clustering import leaf_order
from hmmdiv.analysis.matrices import AddMatrix, Matrices, matrices_in
from hmmdiv.analysis.summary import has_same_speakers, is_synthetic
from hmmdiv.analysis.tables import distinct, rows_where
from hmmdiv.report.folder import read_folder
from hmmdiv.report.fonts import Fonts, fonts_for
from hmmdiv.report.phonetic_order import phonetic_order
from hmmdiv.settings.report import ReportSettings

# Besides groups and recipes, figures show the names in these tables and columns.
_DRAWN_NAMES = (
    *("phones phone", "confusions phone", "confusions heard", "test_only group"),
    *("breakdown column", "breakdown value"),
)


@dataclass(frozen=True)
class View:
    """The whole study, one recipe, or one group of one recipe."""

    tables: dict[str, pd.DataFrame]
    matrices: Matrices
    settings: ReportSettings
    recipes: list[str]
    groups: list[str]
    synthetic: bool
    fonts: Fonts
    recipe: str | None = None
    group: str | None = None

    def of(self, recipe: str | None, group: str | None = None) -> "View":
        """The view of one recipe, or of one of its groups."""
        return replace(self, recipe=recipe, group=group)

    def rows(self, table: str, **equal: object) -> pd.DataFrame:
        """A table's rows for this view's recipe and group that also have the given values."""
        rows = self.tables[table]
        own = {"recipe": self.recipe, "group": self.group}
        own = {name: value for name, value in own.items() if value is not None and name in rows}
        return rows_where(rows, **own | equal)

    def has(self, table: str, column: str = "recipe") -> bool:
        """Whether the study has this table, with a value in this column for this view."""
        return column in self.tables.get(table, ()) and bool(self.rows(table)[column].notna().any())

    def label(self, name: str, most: int = 18) -> str:
        """A user's name as a figure shows it: in letters that its fonts have, and `most` of them.

        A long name loses its middle, as names tend to differ at their ends.
        """
        text = " ".join(self.fonts.stand_ins.get(name, name).split())
        return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"

    def labels(self, names: Iterable[str]) -> list[str]:
        """The `label` of each name."""
        return [self.label(name) for name in names]

    def about_corpus(self, key: str) -> str:
        """What corpus.tsv says under this key, or nothing."""
        return " ".join(self.rows("corpus", key=key)["text"])

    def setting(self, key: str) -> str:
        """The text of one of the whole study's settings, or nothing."""
        return " ".join(self.rows("settings", recipe="", key=key)["text"])

    @property
    def same_speakers(self) -> bool:
        """Whether the test speakers were also trained on."""
        return has_same_speakers(self.tables["corpus"])

    @property
    def marks(self) -> list[str]:
        """The labels that every figure and table of this study carries."""
        marks = {
            "Synthetic speech": self.synthetic,
            "Same speakers in training and test": self.same_speakers,
        }
        return [mark for mark, holds in marks.items() if holds]

    @property
    def main_recipes(self) -> list[str]:
        """The recipes, without their copies that train on a share of the speakers."""
        shares = rows_where(self.tables["settings"], key="training.speaker_share")
        copies = {
            name
            for name in shares["recipe"][shares["text"].map(float) < 1]
            if name.endswith("%") and name.rpartition(" ")[0] in self.recipes
        }
        return [recipe for recipe in self.recipes if recipe not in copies]

    @property
    def title(self) -> str:
        """This view's group as the title of a figure."""
        return f"Group {self.label(self.group or '', 30)}"

    @property
    def last_iteration(self) -> int:
        """Of this view's recipe."""
        return int(self.rows("iterations")["iteration"].max())

    @property
    def bootstrapped(self) -> bool:
        """Whether the tables hold percentile intervals, and no tests, as the first release's do."""
        return "group_tests" not in self.tables

    @property
    def intervals(self) -> str:
        """What a caption calls these tables' intervals."""
        if self.bootstrapped:
            return "95% bootstrap intervals from resampling the test speakers"
        return "95% intervals over test speakers"

    @property
    def few_speakers(self) -> list[bool]:
        """Whether each group has few test speakers."""
        few = set(self.rows("groups", few_test_speakers=True)["group"])
        return [name in few for name in self.groups]

    def flagged_groups(self) -> tuple[dict[str, str], str]:
        """Each group's name, starred if it has few test speakers, and a caption's note on that."""
        few = dict(zip(self.groups, self.few_speakers, strict=True))
        fault = "too narrow" if self.bootstrapped else "wide"
        note = f" *Fewer than {FEW_SPEAKERS} test speakers: any interval is {fault}."
        return {name: name + "*" * few[name] for name in few}, note * any(few.values())

    def flagged_labels(self) -> tuple[list[str], str]:
        """As `flagged_groups`, with the groups' labels for a figure."""
        names, note = self.flagged_groups()
        note += " Its bar may run off the axis." * any(self.loose_bars)
        return [self.label(name) + names[name].removeprefix(name) for name in names], note

    @property
    def loose_bars(self) -> list[bool]:
        """Whether each group's interval is so much wider than others' as not to set an axis."""
        few = self.few_speakers
        return [flag and not self.bootstrapped and not all(few) for flag in few]

    def add(self, method: str = "bound") -> dict[int, AddMatrix]:
        """This group's ADD at each iteration that the table holds, in rising order."""
        own = (self.recipe, self.group, method)
        found = {
            key.iteration: matrix
            for key, matrix in self.matrices.items()
            if (key.recipe, key.group, key.method) == own
        }
        return dict(sorted(found.items()))

    def phone_order(self, phones: list[str]) -> list[str]:
        """These phones of this group in the order that the settings ask for."""
        ordered = phonetic_order(phones)
        if self.settings.phone_order == "clustered" and (series := self.add()):
            leaves = {phone: place for place, phone in enumerate(leaf_order(series[max(series)]))}
            ordered.sort(key=lambda phone: leaves.get(phone, len(leaves)))
        return ordered


def open_tables(folder: Path, settings: ReportSettings) -> View:
    """The view of the whole study."""
    tables = read_folder(folder)
    recipes, groups = (distinct(tables["groups"], column) for column in ("recipe", "group"))
    names = [
        distinct(tables[table], column)
        for table, column in map(str.split, _DRAWN_NAMES)
        if table in tables
    ]
    return View(
        tables=tables,
        matrices=matrices_in(tables.pop("add")),
        settings=settings,
        recipes=recipes,
        groups=groups,
        synthetic=is_synthetic(tables["corpus"]),
        fonts=fonts_for(chain(groups, recipes, *names)),
    )
