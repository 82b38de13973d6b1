"""The memory and time that each stage needs, from the size of its input.

The coefficients round up the measurements in docs/cluster.md.
"""

import math
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from hmmdiv.corpus.sources import Stamp, corpus_path, stamp
from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.corpus import CorpusSettings
from hmmdiv.settings.names import folder_name
from hmmdiv.settings.recipe import RecipeSections

FEATURE_MB_AN_HOUR = 56
MAX_THREADS = 8


class Cost(NamedTuple):
    """What a job is expected to take on one core."""

    megabytes: float
    seconds: float

    def mem_mb(self, attempt: int, threads: int = 1) -> int:
        """The request: half as much again, and doubled at each retry."""
        return 100 * math.ceil(1.5 * (self.megabytes + 60 * threads) / 100) * 2 ** (attempt - 1)

    def runtime(self, attempt: int) -> int:
        """The request in minutes. It allows for compiling, a slow disk and a far slower core."""
        return math.ceil(5 + 4 * self.seconds / 60) * 2 ** (attempt - 1)

    @property
    def threads(self) -> int:
        """What is worth asking a cluster for: a core for every minute of work."""
        return min(MAX_THREADS, max(1, math.ceil(self.seconds / 60)))


class Size(NamedTuple):
    """An amount of speech."""

    train_hours: float = 0
    test_hours: float = 0
    train_utterances: float = 0
    test_utterances: float = 0

    @property
    def hours(self) -> float:
        return self.train_hours + self.test_hours

    @property
    def utterances(self) -> float:
        return self.train_utterances + self.test_utterances


class Sizes(NamedTuple):
    """How much a study has to do. Groups have no size until the corpus has been read."""

    groups_tsv: Path
    folds: int
    recipes: int

    @property
    def groups(self) -> dict[str, Size]:
        """Each group's size, by its folder's name."""
        return _read_sizes(self.groups_tsv, stamp(str(self.groups_tsv)))

    @property
    def corpus(self) -> Size:
        """The size of all groups together."""
        return Size(*map(sum, zip(*self.groups.values(), strict=True)))

    @property
    def experiments(self) -> int:
        """How many series of models each recipe trains."""
        return len(self.groups) * self.folds

    def group(self, directory: str) -> Size:
        """Returns the size of an experiment's group."""
        return self.groups.get(directory.partition("/")[0], Size())

    def share(self, directory: str) -> float:
        """Returns an experiment's part of all the speech, so that groups finish together."""
        return self.group(directory).hours / (self.corpus.hours * self.folds * self.recipes or 1)


# Snakemake asks again for every waiting job, every second.
@lru_cache(maxsize=1)
def _read_sizes(groups_tsv: Path, _version: Stamp) -> dict[str, Size]:
    return {
        folder_name(row["group"]): Size(
            *(float(row[f"{side}_seconds"]) / 3600 for side in ("train", "test")),
            *(int(row[f"{side}_utterances"]) for side in ("train", "test")),
        )
        for row in (read_rows(groups_tsv) if groups_tsv.exists() else [])
    }


TRIVIAL = Cost(100, 1)
COMPILING = Cost(500, 40)
DOWNLOADING = Cost(100, 900)


def preparing(corpus: CorpusSettings) -> Cost:
    """Before the corpus is read, only the size of its listings tells how large it is."""
    if corpus.format == "synthetic":
        size = corpus.synthetic
        utterances = len(size.ages) * size.speakers * size.utterances
        return Cost(300 + 0.008 * utterances, 5 + 0.01 * utterances)
    path = corpus_path(corpus)
    listings = [path, *path.glob("text"), *path.glob("*/text")]
    # A folder of recordings has no listing, so room is left for a large one.
    utterances = max(100_000, sum(file.stat().st_size for file in listings if file.is_file()) // 60)
    return Cost(300 + 0.008 * utterances, 0.002 * utterances)


def extracting(corpus: Size) -> Cost:
    """MFCCs of the whole corpus."""
    return Cost(300 + 0.004 * corpus.utterances, 2 + 2 * corpus.hours)


def training(corpus: Size, group: Size, recipe: RecipeSections, iterations: range) -> Cost:
    """Some iterations of one group."""
    megabytes = (
        _reading(corpus, group) + _mapped(group.train_hours) + _kept(recipe, group.train_hours)
    )
    return Cost(
        megabytes, _starting(corpus) + 0.6 * group.train_hours * _passes(recipe, iterations)
    )


def recognising(corpus: Size, group: Size, recipe: RecipeSections, iterations: range) -> Cost:
    """Some iterations of one group."""
    megabytes = (
        _reading(corpus, group) + _mapped(group.test_hours) + _kept(recipe, group.test_hours)
    )
    return Cost(megabytes, _starting(corpus) + 0.6 * group.test_hours * _passes(recipe, iterations))


def holding_out(sizes: Sizes, recipe: RecipeSections) -> Cost:
    """A second training, and two passes over six minutes of each group at each iteration."""
    corpus, iterations = sizes.corpus, range(recipe.training.iterations + 1)
    megabytes, seconds = training(corpus, corpus, recipe, iterations)
    kept = recipe.model.states * sum(_mixtures(recipe)) / 30
    measured = min(corpus.train_hours, len(sizes.groups) / 10)
    return Cost(megabytes + kept, seconds + 1.2 * measured * _passes(recipe, iterations))


def tuning(corpus: Size, recipe: RecipeSections) -> Cost:
    """Adapting the held-out speakers, and some thirty searches of twenty minutes of speech."""
    last = recipe.training.iterations
    megabytes, seconds = training(corpus, corpus, recipe, range(last, last + 1))
    states = recipe.model.states
    return Cost(megabytes + 30 * states, seconds + 2 * states * recipe.model.chain)


def measuring(sizes: Sizes, recipe: RecipeSections) -> Cost:
    """All of a recipe's series of models."""
    corpus, series = sizes.corpus, sizes.experiments
    each = sum((recipe.model.states * count / 24) ** 2 + 0.3 for count in _mixtures(recipe))
    slow = sum({"matched": 10, "sampled": 50}.get(name, 1) for name in recipe.divergence.methods)
    return Cost(300 + 2 * series, 2 + 1e-4 * corpus.utterances + 0.05 * series * each * slow)


def cross_testing(sizes: Sizes, recipe: RecipeSections) -> Cost:
    """Every group's final models on all test speech."""
    megabytes, seconds = _last_pass(sizes.corpus, recipe)
    series = sizes.experiments
    return Cost(megabytes + 2 * series, series * (seconds + 0.02 * len(sizes.groups)))


def diagnosing(sizes: Sizes, recipe: RecipeSections) -> Cost:
    """One alignment of all test speech, and statistics on a sample of each group's."""
    megabytes, seconds = _last_pass(sizes.corpus, recipe)
    return Cost(megabytes + 200, 3 * (sizes.folds * seconds + sizes.experiments))


def correlating(sizes: Sizes, iterations: int) -> Cost:
    """`iterations` is the sum over recipes."""
    hypotheses = sizes.corpus.test_utterances * sizes.folds * iterations
    matrices = sizes.experiments * iterations
    megabytes = 250 + 0.002 * sizes.corpus.utterances + 0.0008 * hypotheses + 0.7 * matrices
    return Cost(megabytes, 3 + 4e-5 * hypotheses + 0.03 * matrices)


def drawing(sizes: Sizes, iterations: int) -> Cost:
    """`iterations` is the sum over recipes."""
    groups = len(sizes.groups)
    cost = Cost(250 + 0.5 * groups * iterations, 8 + 4 * groups * sizes.recipes)
    # Figures are drawn by processes, not threads.
    return cost._replace(megabytes=cost.megabytes + 250 * cost.threads)


def _last_pass(corpus: Size, recipe: RecipeSections) -> Cost:
    last = recipe.training.iterations
    return recognising(corpus, corpus, recipe, range(last, last + 1))


def _reading(corpus: Size, group: Size) -> float:
    """The interpreter and kernels, the store's index, and the group's transcripts."""
    return 300 + 0.001 * corpus.utterances + 0.008 * group.utterances


def _starting(corpus: Size) -> float:
    """Seconds to read the whole manifest and the store's index."""
    return 2 + 2e-5 * corpus.utterances


def _mapped(hours: float) -> float:
    """Features that do not fit are read from the disk again, which is slower but no fault."""
    return min(FEATURE_MB_AN_HOUR * hours, 8000)


def _kept(recipe: RecipeSections, hours: float) -> float:
    """Where speakers are adapted, two bounded copies of their transformed frames."""
    features = recipe.features
    adapts = features.normalize or features.warp or features.splice or recipe.training.fmllr_at
    return min(2.5 * FEATURE_MB_AN_HOUR * hours, 400) if adapts else 0


def _passes(recipe: RecipeSections, iterations: range) -> float:
    """Work in units of one iteration with three states of eight Gaussians."""
    states = recipe.model.states * recipe.model.chain / 3
    training = recipe.training
    # A job finds speakers' transforms again when it starts, and MMI scores every state.
    estimates = sum(i in training.fmllr_at for i in iterations) + bool(training.fmllr_at)
    extra = 12 * estimates + 6 * sum(i > len(training.mixtures) for i in iterations)
    return states * (extra + sum(0.5 + _mixtures(recipe)[i - 1] / 16 for i in iterations if i))


def _mixtures(recipe: RecipeSections) -> list[int]:
    """Gaussians a state at each iteration, the discriminative ones too."""
    listed = recipe.training.mixtures
    return listed + listed[-1:] * (recipe.training.iterations - len(listed))
