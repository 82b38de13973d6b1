"""Gather every job's results into tables/, and correlate divergence with accuracy."""

import sys
from pathlib import Path

import pandas as pd

from hmmdiv.analysis.statistics import with_statistics
from hmmdiv.analysis.summary import summary_text
from hmmdiv.analysis.tables import write_table
from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.files.whole import write_text
from hmmdiv.settings.study import Study
from hmmdiv.study.earlier import drop_if_same
from hmmdiv.study.layout import Layout, fold_numbers
from hmmdiv.study.tables import corpus, provenance
from hmmdiv.study.tables.adaptation import gather_adaptation
from hmmdiv.study.tables.breakdown import gather_breakdown
from hmmdiv.study.tables.diagnostics import gather_diagnostics
from hmmdiv.study.tables.held_out import gather_held_out, with_held_out_measure
from hmmdiv.study.tables.recipes import gather_recipe, with_pseudonyms


def run(output: Path, study: Study) -> None:
    """Write every table, and last of all summary.txt, whose presence says that they are whole."""
    layout = Layout(output)
    tables = with_statistics(_gather(layout, study), study)
    tables |= gather_diagnostics(layout, study) | gather_adaptation(layout, study)
    tables |= gather_held_out(layout, study)
    for name, table in tables.items():
        write_table(layout.table(name), table)
    write_text(layout.conclusion, summary_text(tables))
    drop_if_same(layout)
    print(f"Wrote {len(tables)} tables.", file=sys.stderr)


def _gather(layout: Layout, study: Study) -> dict[str, pd.DataFrame]:
    manifest = read_manifest(layout.utterances)
    utterances = corpus.utterances_table(manifest)
    skipped = corpus.skipped_table(layout)
    groups = corpus.groups_table(layout, utterances, skipped)
    recipes, first_fold = [], fold_numbers(study.folds)[0]
    for recipe in study.recipes:
        own = corpus.as_trained(layout, groups, manifest, first_fold, recipe.training.speaker_share)
        recipes.append(gather_recipe(layout, recipe.name, study.folds, utterances, own))
    tables = {
        name: pd.concat([recipe[name] for recipe in recipes], ignore_index=True)
        for name in recipes[0]
    }
    final_errors = tables.pop("final_errors")
    tables |= gather_breakdown(layout, study.breakdown, manifest, final_errors)
    if study.test_only:
        tables["test_only"] = corpus.only_tested(layout, groups)
    return tables | {
        "speakers": with_pseudonyms(tables["speakers"]),
        "measures": with_held_out_measure(layout, study, tables["measures"]),
        "skipped": skipped,
        "corpus": corpus.corpus_table(layout),
        "settings": provenance.settings_table(study),
        "versions": provenance.versions_table(),
    }
