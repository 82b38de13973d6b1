"""A folder of tables, as one figure or one part of the page sees it."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from hmmdiv.analysis.clustering import leaf_order
from hmmdiv.analysis.matrices import AddMatrix, Matrices, add_matrices
from hmmdiv.analysis.resampling import FEW_SPEAKERS
from hmmdiv.analysis.summary import is_synthetic
from hmmdiv.analysis.tables import distinct, select
from hmmdiv.report.folder import read_folder
from hmmdiv.report.phonetic_order import phonetic_order
from hmmdiv.settings.report import ReportSettings


@dataclass(frozen=True)
class View:
    """The whole study, one recipe, or one group of one recipe."""

    tables: dict[str, pd.DataFrame]
    matrices: Matrices
    settings: ReportSettings
    recipes: list[str]
    groups: list[str]
    synthetic: bool
    recipe: str | None = None
    group: str | None = None

    def of(self, recipe: str, group: str | None = None) -> "View":
        """The view of one recipe, or of one of its groups."""
        return replace(self, recipe=recipe, group=group)

    def rows(self, table: str, **equal: object) -> pd.DataFrame:
        """A table's rows for this view's recipe and group that also have the given values."""
        rows = self.tables[table]
        own = {"recipe": self.recipe, "group": self.group}
        own = {name: value for name, value in own.items() if value is not None and name in rows}
        return select(rows, **own | equal)

    @property
    def last_iteration(self) -> int:
        """Of this view's recipe."""
        return int(self.rows("iterations")["iteration"].max())

    def flagged_groups(self) -> tuple[dict[str, str], str]:
        """Each group's name, starred if it has few test speakers, and a caption's note on that."""
        few = set(self.rows("groups", few_test_speakers=True)["group"])
        note = f" *Fewer than {FEW_SPEAKERS} test speakers: any interval is too narrow."
        return {name: name + "*" * (name in few) for name in self.groups}, note * bool(few)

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
    return View(
        tables=tables,
        matrices=add_matrices(tables.pop("add")),
        settings=settings,
        recipes=distinct(tables["groups"], "recipe"),
        groups=distinct(tables["groups"], "group"),
        synthetic=is_synthetic(tables["corpus"]),
    )
