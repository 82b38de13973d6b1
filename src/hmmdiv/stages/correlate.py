"""Gather every job's results into tables/, and correlate divergence with accuracy."""

import sys
from pathlib import Path

import pandas as pd

from hmmdiv.analysis.statistics import with_statistics
from hmmdiv.analysis.summary import summary_text
from hmmdiv.analysis.tables import write_table
from hmmdiv.files.whole import write_text
from hmmdiv.settings.study import Study
from hmmdiv.stages import diagnostic_tables
from hmmdiv.stages.gather import corpus, provenance
from hmmdiv.stages.gather.adaptation import TABLES, gather_adaptation
from hmmdiv.stages.gather.diagnostics import gather_diagnostics
from hmmdiv.stages.gather.recipes import gather_recipe, with_pseudonyms
from hmmdiv.stages.layout import Results


def run(output: Path, study: Study) -> None:
    """Write every table, and last of all summary.txt, whose presence says that they are whole."""
    results = Results(output)
    tables = with_statistics(_gather(results, study), study)
    tables |= gather_diagnostics(results, study) | gather_adaptation(results, study)
    results.conclusion.unlink(missing_ok=True)
    # The report shows whatever it finds, so none may be left from other settings.
    for name in (*diagnostic_tables.EVERY, *TABLES):
        (results.tables / f"{name}.tsv").unlink(missing_ok=True)
    for name, table in tables.items():
        write_table(results.tables / f"{name}.tsv", table)
    write_text(results.conclusion, summary_text(tables))
    print(f"Wrote {len(tables)} tables.", file=sys.stderr)


def _gather(results: Results, study: Study) -> dict[str, pd.DataFrame]:
    utterances = corpus.read_utterances(results)
    skipped = corpus.skipped_table(results)
    groups = corpus.groups_table(results, utterances, skipped)
    recipes = [
        gather_recipe(results, recipe.name, study.folds, utterances, groups)
        for recipe in study.recipes
    ]
    tables = {
        name: pd.concat([recipe[name] for recipe in recipes], ignore_index=True)
        for name in recipes[0]
    }
    return tables | {
        "speakers": with_pseudonyms(tables["speakers"]),
        "skipped": skipped,
        "corpus": corpus.corpus_table(results),
        "settings": provenance.settings_table(study),
        "versions": provenance.versions_table(),
    }
