"""A finished study's tables, figures and models, for a script or a notebook."""

import warnings
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import pandas as pd

from hmmdiv.analysis.tables import distinct, read_table, rows_where
from hmmdiv.errors import InputError
from hmmdiv.report.choosing import one_of
from hmmdiv.report.folder import read_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.layout import Layout

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hmmdiv.model.model_set import ModelSet
    from hmmdiv.report.view import View


class Results:
    """The output folder of a study, as `load_results` opens it.

    Wherever a method takes a `recipe`, None means the only one, or else the one named "default".
    A `group` may be given as a number: 6 is "6".
    """

    def __init__(self, path: Path) -> None:
        self._layout = Layout(path)
        groups = read_tables(self._layout.tables, ["groups"])["groups"]
        self.path: Path = path
        """The output folder."""
        self.groups: list[str] = distinct(groups, "group")
        """The names of the groups, in the study's order."""
        self.recipes: list[str] = distinct(groups, "recipe")
        """The names of the recipes, in the study's order."""

    def __repr__(self) -> str:
        return f"Results({str(self.path)!r}, groups={self.groups}, recipes={self.recipes})"

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes, in alphabetical order."""
        return sorted(path.stem for path in self._layout.tables.glob("[!.]*.tsv"))

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes, in the report's order."""
        from hmmdiv.report.drawing import figure_names

        return figure_names(self._view(ReportSettings()))

    def table(self, name: str) -> pd.DataFrame:
        """The table `tables/NAME.tsv`. Groups, phones and other names are always text."""
        name = one_of(self.tables, str(name).removesuffix(".tsv"), "table", "This study")
        return read_table(self._layout.tables / f"{name}.tsv")

    def figure(
        self,
        name: str,
        recipe: str | None = None,
        group: str | int | None = None,
        *,
        phone_order: Literal["phonetic", "clustered"] = "phonetic",
    ) -> "Figure":
        """A new matplotlib figure, drawn from the tables. `get_label()` gives its caption.

        Give `group` for the figures that are drawn for each group, such as "confusions".
        """
        from hmmdiv.report.drawing import named_figure

        one_of(["phonetic", "clustered"], phone_order, "phone_order", "A figure")
        view = self._view(ReportSettings(phone_order=phone_order))
        figure = named_figure(view, name, recipe, None if group is None else str(group))
        if view.fonts.note:
            warnings.warn(view.fonts.note, stacklevel=2)
        return figure

    def models(
        self,
        group: str | int | None = None,
        recipe: str | None = None,
        iteration: int | None = None,
        fold: int | None = None,
    ) -> "ModelSet":
        """A group's models after an iteration, by default the last. Iterations count from 1.

        A study with `folds` has models for each, so it needs a `fold`, which also counts from 1.
        """
        from hmmdiv.recognizer.loading import load_models

        group = one_of(self.groups, group, "group", "This study")
        recipe = one_of(self.recipes, recipe, "recipe", "This study")
        tables = read_tables(self._layout.tables, ["iterations", "settings"])
        done = rows_where(tables["iterations"], recipe=recipe)["iteration"]
        wanted = done.max() if iteration is None else iteration
        iteration = int(one_of(done, wanted, "iteration", f'The recipe "{recipe}"'))
        if folds := "".join(rows_where(tables["settings"], key="folds")["text"]):
            fold = int(one_of(range(1, int(folds) + 1), fold, "fold", "This study"))
        elif fold is not None:
            raise InputError("This study has no folds. Leave out the fold.")
        path = self._layout.experiment(recipe, group, fold).models(iteration)
        if not path.is_file():
            raise InputError(
                f"{path} is missing. Models need the study's recipes/ folder beside its tables/."
            )
        return load_models(path)

    def _view(self, settings: ReportSettings) -> "View":
        """The tables as they are now, since the study may have been run again."""
        from hmmdiv.report.view import open_tables

        return open_tables(self._layout.tables, settings)


def load_results(path: str | PathLike[str]) -> Results:
    """Open a study's output folder. Tables and figures need only the `tables/` in it."""
    return Results(Path(path).expanduser().absolute())
