"""The study's settings, and what the rules share."""

import math
import sys
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from hmmdiv.corpus import sources
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.load import parse_study, read_config
from hmmdiv.settings.names import folder_name
from hmmdiv.stages.jobs import job
from hmmdiv.stages.layout import Results


@contextmanager
def plain_errors():
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


def load_settings():
    """Read the files again, since Snakemake's YAML turns `007` into 7 and keeps no line numbers."""
    files = [Path(file) for file in workflow.config_settings.configfiles]
    given = read_config(files)
    # The demo's groups and output must not leak into a user's study.
    if "corpus" not in config:
        given = read_config([workflow.source_path("../../config/config.yaml"), *files])
    given.override(workflow.config_settings.config)
    return parse_study(given)


with plain_errors():
    STUDY = load_settings()
RESULTS = Results(Path(STUDY.output).expanduser())
SUMMARY = RESULTS.tables / "summary.txt"
LOGS = RESULTS.root / "logs"

# The interpreter that runs Snakemake has hmmdiv, whatever a cluster node's PATH holds.
PYTHON = sys.executable
RUN_STAGE = (
    "{PYTHON:q} -m hmmdiv.stages {params.job[stage]} {params.job[arguments]:q} {threads}"
    " 2>&1 | tee {log:q} >&2"
)


wildcard_constraints:
    place=r"[^/]+(/fold-\d+)?",


def whole_study(_):
    """Checked here and not while parsing, so that `snakemake figures` needs no corpus."""
    with plain_errors():
        sources.require_present(STUDY.corpus)
    return [SUMMARY, RESULTS.report]


def cells(recipe):
    """Groups are known only once the corpus has been read."""
    checkpoints.prepare_corpus.get()
    return RESULTS.cells(recipe.name, STUDY.folds)


def cell_job(stage, recipe, table, **arguments):
    """A params function for a stage that works on one group and fold."""
    return lambda wildcards: job(
        stage,
        output=RESULTS.root,
        recipe=recipe.name,
        place=wildcards.place,
        table=str(table).format(place=wildcards.place),
        **arguments,
    )


def iterations(recipe):
    return range(1, recipe.training.iterations + 1)


def rule_name(stem, recipe):
    """Recipes differ in their numbers of outputs, so each has its own copy of a rule."""
    return stem if len(STUDY.recipes) == 1 else f"{stem}_{STUDY.recipes.index(recipe) + 1}"


def share_of_cores(wildcards):
    """Cores in proportion to the group's speech, so that groups finish together."""
    if not RESULTS.groups.exists():
        return 1
    seconds = {
        folder_name(row["group"]): float(row["train_seconds"]) + float(row["test_seconds"])
        for row in read_rows(RESULTS.groups)
    }
    share = seconds.get(wildcards.place.partition("/")[0], 0) / sum(seconds.values())
    return max(1, math.ceil(workflow.cores * share))
