"""ADD, GADD and the other measures of one recipe's models, for every group and iteration."""

import io
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.estimate import Estimate
from hmmdiv.divergence.measures import measure_models
from hmmdiv.divergence.selection import (
    LEARNT_SILENCE,
    CommonGadd,
    common_gadd,
    measured_phones,
    phone_frames,
    reasons_left_out,
)
from hmmdiv.divergence.states import with_bound
from hmmdiv.files.tsv import print_rows, read_rows, write_rows
from hmmdiv.files.whole import written_whole
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.study.layout import Experiment, Layout

ADD_COLUMNS = ("group", "fold", "iteration", "method", "phone", "other", "add")
MEASURE_COLUMNS = ("group", "fold", "iteration", "measure", "value", "standard_error")
PHONE_COLUMNS = ("group", "fold", "phone", "examples", "measured", "reason", "expected_frames")
COMMON_COLUMNS = ("group", "fold", *CommonGadd._fields)

Row = Sequence[object]


def run(
    output: Path,
    recipe: str,
    folds: int | None,
    iterations: int,
    settings: DivergenceSettings,
    seed: int,
    threads: int = 1,
) -> None:
    """Write add.tsv, measures.tsv, phones.tsv and common.tsv in the recipe's folder."""
    layout = Layout(output)
    paths, experiments = layout.divergence_tables(recipe), layout.experiments(recipe, folds)
    methods = with_bound(settings.methods)
    final = {
        experiment: read_models(experiment.checkpoint(iterations)) for experiment in experiments
    }
    by_group = defaultdict(list)
    for experiment, models in final.items():
        by_group[experiment.group].append(models)
    phones = {group: measured_phones(own, settings.min_examples) for group, own in by_group.items()}
    pairs = {group: [*map(_line_start, product(names, names))] for group, names in phones.items()}

    def measure_one(job: tuple[Experiment, int]) -> tuple[str, list[Row]]:
        experiment, iteration = job
        key = (experiment.group, experiment.fold, iteration)
        models = read_models(experiment.checkpoint(iteration)).select(phones[experiment.group])
        add, values = measure_models(models, methods, seed)
        lines = (_add_lines((*key, method), pairs[experiment.group], add[method]) for method in add)
        return "".join(lines), [(*key, name, *_cells(value)) for name, value in values.items()]

    measures: list[Row] = []
    with (
        written_whole(paths["add"]) as partial,
        partial.open("w", encoding="utf-8", newline="") as stream,
    ):
        print_rows(stream, ADD_COLUMNS, [])
        jobs = product(experiments, range(1, iterations + 1))
        for lines, rows in map_in_order(measure_one, jobs, threads):
            stream.write(lines)
            measures += rows
    write_rows(paths["measures"], MEASURE_COLUMNS, measures)
    phone_rows = _phone_rows(
        recipe, final, by_group, _spoken_phones(layout, recipe), settings.min_examples
    )
    write_rows(paths["phones"], PHONE_COLUMNS, phone_rows)
    common = sorted(set.intersection(*map(set, phones.values())))
    common_rows = (
        (experiment.group, experiment.fold, *row)
        for experiment, models in final.items()
        for row in common_gadd(models, common, methods, seed)
    )
    write_rows(paths["common"], COMMON_COLUMNS, common_rows)
    for group, names in phones.items():
        note = "" if len(names) > 1 else "; GADD needs two, so lower divergence.min_examples"
        print(f"{recipe}, group {group}: measured {len(names)} phones{note}", file=sys.stderr)


def _cells(value: Estimate | None) -> Row:
    return (None, None) if value is None else (float(value), value.standard_error or None)


def _add_lines(key: Row, pairs: Sequence[str], matrix: Float64Array) -> str:
    """One matrix's rows of add.tsv.

    The table has a quarter of a million, and the csv module would take longer to write them than
    it takes to compute them. So it quotes each label once, and % fills in the numbers.
    """
    prefix = _line_start(key)
    template = prefix + f"%.10g\n{prefix}".join(pairs) + "%.10g\n"
    return template % tuple(matrix.ravel().tolist())


def _line_start(experiments: Row) -> str:
    """Cells and the tab after them, as part of a %-template."""
    stream = io.StringIO()
    print_rows(stream, [], [(*experiments, None)])
    return stream.getvalue()[1:-1].replace("%", "%%")


def _spoken_phones(layout: Layout, recipe: str) -> dict[str, set[str]]:
    """The phones in each group's transcripts, those of test speakers too."""
    spoken: dict[str, set[str]] = defaultdict(set)
    merged = layout.phone_map(recipe)
    for row in read_rows(layout.utterances):
        spoken[row["group"]].update(filter(None, (merged.get(p, p) for p in row["phones"].split())))
    return spoken


def _phone_rows(
    recipe: str,
    final: Mapping[Experiment, ModelSet],
    by_group: Mapping[str, Sequence[ModelSet]],
    spoken: Mapping[str, set[str]],
    min_examples: int,
) -> Iterator[Row]:
    for experiment, models in final.items():
        group, fold = experiment.group, experiment.fold
        frames, counts = phone_frames(models), models.phone_counts or {}
        reasons = reasons_left_out(models, by_group[group], spoken[group], min_examples)
        for name, reason in reasons.items():
            if reason == LEARNT_SILENCE:
                print(
                    f"{recipe}, group {group}: {name} is left out of GADD, because {reason}. "
                    "Check that it is said wherever the transcripts have it.",
                    file=sys.stderr,
                )
            measured = str(not reason).lower()
            yield group, fold, name, counts.get(name, 0), measured, reason, frames.get(name)
