"""Where everything is under a study's output folder, and which tables there are."""

from dataclasses import dataclass
from pathlib import Path

from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.diagnostics import DiagnosticsSettings
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.names import folder_name
from hmmdiv.settings.study import Study

EVERY_STUDY = (
    *("iterations", "speakers", "measures", "add", "closer", "correlations"),
    *("groups", "common", "across_groups", "group_differences", "group_tests", "skipped"),
    *("recipe_differences", "recipe_ranks", "phones", "confusions", "pairs", "phone_correlations"),
    *("hardest_phones", "model_sets", "model_ranks", "learning_curves"),
    *("settings", "corpus", "versions"),
)
BREAKDOWN = ("breakdown", "breakdown_differences", "breakdown_speakers", "breakdown_left_out")
HELD_OUT = ("held_out", "held_out_matrix", "tuning")
CROSS_GROUPS = ("cross_groups", "cross_add")
DURATIONS = ("durations", "states")
DEPENDENCE = ("autocovariance", "information", "neighbours")
TABLES = (
    *(*EVERY_STUDY, *BREAKDOWN, "test_only"),
    *("warps", *HELD_OUT, *CROSS_GROUPS, "aligned", *DURATIONS, *DEPENDENCE),
)
"""Every table that a study can have in tables/."""

POOLED = "all.groups"
"""The folder of the models that all groups train together. No group's folder has a dot."""


def diagnosed_tables(settings: DiagnosticsSettings) -> tuple[str, ...]:
    """Returns the names of the tables that the stage `diagnose` writes."""
    names = DURATIONS * settings.durations + DEPENDENCE * settings.dependence
    return ("aligned", *names) if names else ()


def tables_of(study: Study) -> tuple[str, ...]:
    """Returns the names of the tables that this study's settings ask for."""
    return (
        EVERY_STUDY
        + BREAKDOWN * bool(study.breakdown)
        + ("test_only",) * bool(study.test_only)
        + ("warps",) * any(recipe.features.warp for recipe in study.recipes)
        + ("held_out",) * any(recipe.holds_out for recipe in study.recipes)
        + ("held_out_matrix",) * any(recipe.divergence.held_out for recipe in study.recipes)
        + ("tuning",) * any(recipe.recognition.tuned for recipe in study.recipes)
        + CROSS_GROUPS * study.diagnostics.cross_groups
        + diagnosed_tables(study.diagnostics)
    )


@dataclass(frozen=True)
class Experiment:
    """One series of models: a recipe on a group, in one fold if the study cross-validates."""

    group: str
    fold: int | None
    folder: Path

    def checkpoint(self, iteration: int) -> Path:
        """The models as training left them after an iteration."""
        return self.folder / "checkpoints" / f"{iteration:02}.npz"

    def models(self, iteration: int) -> Path:
        """The same models with the bigram and weights that recognition used. Users take these."""
        return self.folder / "models" / f"{iteration:02}.npz"

    @property
    def training(self) -> Path:
        """The log of EM, a row an iteration."""
        return self.folder / "training.tsv"

    @property
    def hypotheses(self) -> Path:
        """The hypothesis for each test utterance at each iteration, with its errors."""
        return self.folder / "hypotheses.tsv"

    @property
    def bigram(self) -> Path:
        """The test references' perplexity, and the bigram, weight and penalty that were used."""
        return self.folder / "bigram.tsv"

    @property
    def warps(self) -> Path:
        """Each speaker's warp, if the recipe warps."""
        return self.folder / "warps.tsv"

    def fits(self, iteration: int) -> Path:
        """Of the pooled models: each group's row of the log of an iteration."""
        return self.folder / "fits" / f"{iteration:02}.tsv"

    @property
    def held_out(self) -> Path:
        """Of the pooled models: what was held out of each group's training speech."""
        return self.folder / "held_out.tsv"

    def held_out_models(self, group: str) -> Path:
        """Of the pooled models: a group's last models, trained without its held-out speech."""
        return self.folder / "held_out" / f"{folder_name(group)}.npz"

    @property
    def held_out_measure(self) -> Path:
        """Of the pooled models: each group's held-out separability at each iteration."""
        return self.folder / "held_out_separability.tsv"

    @property
    def held_out_matrix(self) -> Path:
        """Of the pooled models: each group's mean posteriors between phones, at the end."""
        return self.folder / "held_out_matrix.tsv"

    @property
    def tuning(self) -> Path:
        """Of the pooled models: the held-out accuracy of each weight and penalty, chosen first."""
        return self.folder / "tuning.tsv"

    def part(self, table: Path, iterations: range) -> Path:
        """The rows of one of the tables above that a job of a few iterations writes."""
        return self.folder / "parts" / f"{table.stem}-{iterations[0]:02}-{iterations[-1]:02}.tsv"


class Layout:
    """A study's output folder."""

    def __init__(self, root: Path | str) -> None:
        self.root = root = Path(root).expanduser()
        self.corpus = root / "corpus"
        self.utterances = self.corpus / "utterances.tsv"
        self.skipped = self.corpus / "skipped.tsv"
        self.suspect = self.corpus / "suspect.tsv"
        self.screening = self.corpus / "screening.tsv"
        self.groups = self.corpus / "groups.tsv"
        self.scoring_map = self.corpus / "scoring_map.tsv"
        self.recipe_maps = self.corpus / "recipe_maps.tsv"
        self.attributes = self.corpus / "attributes.tsv"
        self.sources = self.corpus / "sources.tsv"
        self.summary = self.corpus / "summary.json"
        self.stores = root / "features"
        self.recipes = root / "recipes"
        self.tables = root / "tables"
        self.figures = root / "figures"
        self.report = root / "report.html"
        # Written after every other table, so it also says that they are whole.
        self.conclusion = self.tables / "summary.txt"
        self.config = root / "resolved-config.yaml"
        self.earlier = root / "earlier"
        self.logs = root / "logs"
        self.benchmarks = root / "benchmarks"
        self.jobs = root / "jobs"
        self.private = root / ".hmmdiv"

    @property
    def entries(self) -> list[Path]:
        """The files and folders directly under the root that a run writes in place."""
        working = [self.corpus, self.stores, self.recipes, self.jobs, self.logs, self.benchmarks]
        return [*working, self.tables, self.figures, self.report, self.config]

    def table(self, name: str) -> Path:
        """One of TABLES."""
        return self.tables / f"{name}.tsv"

    def features(self, settings: FeatureSettings) -> Path:
        """The store that every recipe with these stored features shares."""
        return self.stores / f"{settings.store_name}.mfcc"

    def recipe(self, recipe: str) -> Path:
        """The folder of one recipe's models and hypotheses."""
        return self.recipes / folder_name(recipe)

    def recipe_tables(self, recipe: str, names: tuple[str, ...]) -> dict[str, Path]:
        """One recipe's working copies of these tables, by name."""
        return {name: self.recipe(recipe) / f"{name}.tsv" for name in names}

    def whole_breakdown(self, recipe: str) -> Path:
        """Every cell of `breakdown`, with those that are too small to share."""
        return self.recipe(recipe) / "breakdown.tsv"

    def divergence_tables(self, recipe: str) -> dict[str, Path]:
        """What `measure_divergence` writes, by name."""
        return self.recipe_tables(recipe, ("add", "measures", "phones", "common"))

    def experiment(self, recipe: str, group: str, fold: int | None) -> Experiment:
        """One group's series of models."""
        return Experiment(group, fold, self.recipe(recipe) / in_fold(folder_name(group), fold))

    def pooled(self, recipe: str, fold: int | None) -> Experiment:
        """The series that is trained on all groups together."""
        return Experiment("", fold, self.recipe(recipe) / in_fold(POOLED, fold))

    def experiment_at(self, recipe: str, directory: str) -> Experiment:
        """The series in the folder GROUP or GROUP/fold-K. Needs the prepared corpus."""
        names = {folder_name(row["group"]): row["group"] for row in read_rows(self.groups)}
        return self.experiment(recipe, names[directory.partition("/")[0]], fold_of(directory))

    def experiments(self, recipe: str, folds: int | None) -> list[Experiment]:
        """Every group's series of one recipe, in the groups' order. Needs the prepared corpus."""
        return [
            self.experiment(recipe, group, fold)
            for group in self.trained_groups()
            for fold in fold_numbers(folds)
        ]

    def trained_groups(self) -> list[str]:
        """The groups that are not for test only, in order. Needs the prepared corpus."""
        return [
            row["group"] for row in read_rows(self.groups) if row.get("train_utterances") != "0"
        ]

    def phone_map(self, recipe: str) -> dict[str, str]:
        """What the recipe's own map makes of each phone in it. Needs the prepared corpus."""
        rows = read_rows(self.recipe_maps) if self.recipe_maps.exists() else ()
        return {row["phone"]: row["merged"] for row in rows if row["recipe"] == recipe}

    def folding(self) -> dict[str, str]:
        """What each phone of the scoring map is scored as. Needs the prepared corpus."""
        return {row["phone"]: row["scored_as"] for row in read_rows(self.scoring_map)}


def fold_numbers(folds: int | None) -> list[int | None]:
    """Returns the folds from 1, or a single None for a study with one split."""
    return [*range(1, folds + 1)] if folds else [None]


def in_fold(folder: str, fold: int | None) -> str:
    """Returns the directory of an experiment within its recipe's folder."""
    return folder if fold is None else f"{folder}/fold-{fold}"


def fold_of(directory: str) -> int | None:
    """Returns the fold that `in_fold` put in a directory's name."""
    fold = directory.partition("/fold-")[2]
    return int(fold) if fold else None
