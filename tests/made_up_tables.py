"""A made-up study that has every table which the report can draw."""

import itertools

import numpy as np
from fake_study import add_optional_tables, fake_study

from hmmdiv.analysis.tables import distinct, read_table, rows_where, write_table
from hmmdiv.files.tsv import write_rows
from hmmdiv.study.stages import correlate


def study_with_held_out(output, **shape):
    """Write tables/, with held-out measures. The first group holds out utterances."""
    study = fake_study(output, **shape)
    for path in output.glob("recipes/*/measures.tsv"):
        table = read_table(path)
        median = table["measure"] == "gadd_median"
        table.loc[median, "value"] /= table["value"].max()
        write_table(path, table.replace({"gadd_median": "held_out_separability"}))
    correlate.run(output, study)
    rng, tables = np.random.default_rng(0), output / "tables"
    log = read_table(tables / "iterations.tsv")
    phones = distinct(rows_where(read_table(tables / "phones.tsv"), measured=True), "phone")
    held, matrix = [], []
    for recipe, group in itertools.product(distinct(log, "recipe"), distinct(log, "group")):
        few = group == log["group"][0]
        kind, reason = ("utterances", "it has too few speakers") if few else ("speakers", "")
        held.append([recipe, group, None, kind, 2, 4, 14.4, reason])
        for place, phone in enumerate(phones):
            row = rng.dirichlet(0.2 + 9 * np.eye(len(phones))[place])
            matrix += [
                [recipe, group, 1, phone, *c, 9 + place] for c in zip(phones, row, strict=True)
            ]
    tuning = [[recipe, None, 10, -2.5, 41.25] for recipe in distinct(log, "recipe")]
    for name, header, rows in [
        ("held_out", "group fold held_out speakers utterances seconds reason", held),
        ("held_out_matrix", "group iteration phone other posterior tokens", matrix),
        ("tuning", "fold bigram_weight insertion_penalty accuracy", tuning),
    ]:
        write_rows(tables / f"{name}.tsv", ["recipe", *header.split()], rows)


def study_with_everything(output, **shape):
    """As `study_with_held_out`, with shares, a breakdown and the diagnostics too."""
    study_with_held_out(output, shares=(0.5,), breakdown=("sex",), speakers=6, **shape)
    add_optional_tables(output)
