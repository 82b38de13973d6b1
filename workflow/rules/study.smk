"""The study's settings, and the files that they and the corpus imply."""

import sys
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

from hmmdiv.corpus import sources
from hmmdiv.errors import InputError
from hmmdiv.settings.load import parse_study, read_config
from hmmdiv.settings.names import folder_name
from hmmdiv.study.layout import Layout
from hmmdiv.study import resources as estimates
from hmmdiv.study.jobs import parts


@contextmanager
def plain_errors():
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


def load_settings():
    """Read the files again, since Snakemake's YAML turns `007` into 7 and keeps no line numbers."""
    # `hmmdiv run` gives Snakemake only a file that names the user's.
    files = [Path(file) for file in config.get("read_from", workflow.config_settings.configfiles)]
    # The demo's groups and output must not leak into a user's study.
    if "corpus" not in config and "corpus" not in read_config(files):
        files.insert(0, Path(str(workflow.current_basedir)).parents[1] / "config" / "config.yaml")
    given = read_config(files)
    given.override(workflow.config_settings.config)
    return parse_study(given)


with plain_errors():
    STUDY = load_settings()
RESULTS = Layout(Path(STUDY.output).expanduser())
FOLDS = STUDY.folds or 1
ALL_ITERATIONS = sum(recipe.training.iterations for recipe in STUDY.recipes)

# Recipes that differ only in which columns they read share a store.
STORES = {RESULTS.features(recipe.features).stem: recipe.features for recipe in STUDY.recipes}


# A place is GROUP or GROUP/fold-K.
wildcard_constraints:
    place=r"[^/.]+(/fold-\d+)?",


def whole_study(_):
    """Checked here and not while parsing, so that `snakemake figures` needs no corpus."""
    with plain_errors():
        sources.require_present(STUDY.corpus)
    # The kernels are named here so that they compile while the corpus is read.
    return [RESULTS.conclusion, RESULTS.report, *([COMPILE.record] * PREPARE.is_stale({}))]


@cache
def corpus_changed():
    """A folder as input would miss an edit inside it, and thousands of inputs are slow."""
    return sources.changed(RESULTS.sources)


def named_files():
    """The same relative paths name other files when the working directory is another."""
    corpus = STUDY.corpus
    names = [corpus.path, corpus.audio, corpus.phone_map, corpus.scoring_map]
    names += [*corpus.speakers, *(name for name in corpus.lexicon if name != sources.CMUDICT)]
    return [str(Path(name).expanduser().absolute()) for name in names if isinstance(name, str)]


def cells(recipe):
    """Groups are known only once the corpus has been read."""
    checkpoints.prepare_corpus.get()
    return RESULTS.experiments(recipe.name, STUDY.folds)


def iterations(recipe):
    return range(1, recipe.training.iterations + 1)


def parts_of(recipe):
    return parts(recipe.training.iterations, STUDY.iterations_per_job)


def table_of_part(recipe, table, part):
    """A job that does all iterations writes the table itself, and nothing is joined."""
    return table if part == iterations(recipe) else RESULTS.any_experiment(recipe.name).part(table, part)


def every_model(recipe):
    return lambda _: [cell.models(i) for cell in cells(recipe) for i in iterations(recipe)]


def tables_of_cells(_):
    return [
        table
        for recipe in STUDY.recipes
        for cell in cells(recipe)
        for table in (cell.training, cell.hypotheses, cell.bigram)
    ]


def group_sizes():
    return estimates.group_sizes(RESULTS.groups)


def corpus_size():
    return estimates.total(group_sizes())


def group_size(wildcards):
    return group_sizes().get(wildcards.place.partition("/")[0], estimates.Size())
