"""Gather every job's results into tables/, and correlate divergence with accuracy."""

import sys
from pathlib import Path

import pandas as pd

from hmmdiv.analysis.statistics import with_statistics
from hmmdiv.analysis.summary import summary_text
from hmmdiv.analysis.tables import write_table
from hmmdiv.files.whole import write_text
from hmmdiv.settings.study import Study
from hmmdiv.study.earlier import drop_if_same
from hmmdiv.study.layout import Layout
from hmmdiv.study.tables import corpus, provenance
from hmmdiv.study.tables.adaptation import gather_adaptation
from hmmdiv.study.tables.diagnostics import gather_diagnostics
from hmmdiv.study.tables.recipes import gather_recipe, with_pseudonyms


def run(output: Path, study: Study) -> None:
    """Write every table, and last of all summary.txt, whose presence says that they are whole."""
    layout = Layout(output)
    tables = with_statistics(_gather(layout, study), study)
    tables |= gather_diagnostics(layout, study) | gather_adaptation(layout, study)
    for name, table in tables.items():
        write_table(layout.table(name), table)
    write_text(layout.conclusion, summary_text(tables))
    drop_if_same(layout)
    print(f"Wrote {len(tables)} tables.", file=sys.stderr)


def _gather(layout: Layout, study: Study) -> dict[str, pd.DataFrame]:
    utterances = corpus.read_utterances(layout)
    skipped = corpus.skipped_table(layout)
    groups = corpus.groups_table(layout, utterances, skipped)
    recipes = [
        gather_recipe(layout, recipe.name, study.folds, utterances, groups)
        for recipe in study.recipes
    ]
    tables = {
        name: pd.concat([recipe[name] for recipe in recipes], ignore_index=True)
        for name in recipes[0]
    }
    return tables | {
        "speakers": with_pseudonyms(tables["speakers"]),
        "skipped": skipped,
        "corpus": corpus.corpus_table(layout),
        "settings": provenance.settings_table(study),
        "versions": provenance.versions_table(),
    }
