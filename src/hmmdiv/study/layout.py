"""Where everything is under a study's output folder. The workflow and the stages both ask here."""

from dataclasses import dataclass
from pathlib import Path

from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.names import folder_name


@dataclass(frozen=True)
class Experiment:
    """One series of models: a recipe on a group, in one fold if the study cross-validates."""

    group: str
    fold: int | None
    folder: Path

    def models(self, iteration: int) -> Path:
        """The model set after an iteration."""
        return self.folder / "models" / f"{iteration:02}.npz"

    @property
    def training(self) -> Path:
        """The log of EM, a row an iteration."""
        return self.folder / "training.tsv"

    @property
    def hypotheses(self) -> Path:
        """What was heard in each test utterance at each iteration, with its errors."""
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
        """In the pool of all groups: each group's row of the log of an iteration."""
        return self.folder / "fits" / f"{iteration:02}.tsv"

    def part(self, table: Path, iterations: range) -> Path:
        """The rows of one of the tables above that a job of a few iterations writes."""
        return self.folder / "parts" / f"{table.stem}-{iterations[0]:02}-{iterations[-1]:02}.tsv"


class Layout:
    """A study's output folder."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.corpus = root / "corpus"
        self.utterances = self.corpus / "utterances.tsv"
        self.skipped = self.corpus / "skipped.tsv"
        self.groups = self.corpus / "groups.tsv"
        self.scoring_map = self.corpus / "scoring_map.tsv"
        self.sources = self.corpus / "sources.tsv"
        self.summary = self.corpus / "summary.json"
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

    def features(self, settings: FeatureSettings) -> Path:
        """The store that every recipe with these stored features shares."""
        return self.root / "features" / f"{settings.convention}-{settings.sample_rate}.mfcc"

    def recipe(self, recipe: str) -> Path:
        """The folder of one recipe's models and hypotheses."""
        return self.root / "recipes" / folder_name(recipe)

    def experiment(self, recipe: str, group: str, fold: int | None) -> Experiment:
        """One series of models."""
        folder = self.recipe(recipe) / folder_name(group)
        return Experiment(group, fold, folder if fold is None else folder / f"fold-{fold}")

    def pool(self, recipe: str, fold: int | None) -> Experiment:
        """The series trained on all groups together. No group's folder has a dot in its name."""
        folder = self.recipe(recipe) / "all.groups"
        return Experiment("", fold, folder if fold is None else folder / f"fold-{fold}")

    def tuning(self, recipe: str, fold: int | None) -> Path:
        """The held-out accuracy of each bigram weight and penalty that was tried, best first."""
        return self.pool(recipe, fold).folder / "tuning.tsv"

    def divergence_tables(self, recipe: str) -> dict[str, Path]:
        """What `measure_divergence` writes, by name."""
        names = ("add", "measures", "phones", "common")
        return {name: self.recipe(recipe) / f"{name}.tsv" for name in names}

    def folding(self) -> dict[str, str]:
        """What each phone of the scoring map is scored as. Needs the prepared corpus."""
        return {row["phone"]: row["scored_as"] for row in read_rows(self.scoring_map)}

    def any_experiment(self, recipe: str) -> Experiment:
        """The pattern of a recipe's series, with Snakemake's wildcard `place` for the folder."""
        return Experiment("", None, self.recipe(recipe) / "{place}")

    def experiment_at(self, recipe: str, place: str) -> Experiment:
        """The series in the folder GROUP or GROUP/fold-K. Needs the prepared corpus."""
        folder, _, fold = place.partition("/fold-")
        names = {folder_name(row["group"]): row["group"] for row in read_rows(self.groups)}
        return self.experiment(recipe, names[folder], int(fold) if fold else None)

    def experiments(self, recipe: str, folds: int | None) -> list[Experiment]:
        """Every series of one recipe, in the order of the groups. Needs the prepared corpus."""
        return [
            self.experiment(recipe, row["group"], fold)
            for row in read_rows(self.groups)
            for fold in (range(1, folds + 1) if folds else [None])
        ]
