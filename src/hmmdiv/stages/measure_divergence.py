"""ADD, GADD and the other measures of one recipe's models, for every group and iteration."""

import io
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np

from hmmdiv.divergence.add import add_matrices, global_mean, one_a_frame
from hmmdiv.divergence.chains import expected_frames
from hmmdiv.divergence.estimate import Estimate, mean_and_error
from hmmdiv.divergence.measures import measure_names, summaries
from hmmdiv.divergence.states import StateDivergence, state_divergence
from hmmdiv.files.tsv import print_rows, read_rows, write_rows
from hmmdiv.files.whole import written_whole
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.stages.layout import Cell, Results
from hmmdiv.symbols import NON_SPEECH

ADD_COLUMNS = ("group", "fold", "iteration", "method", "phone", "other", "add")
MEASURE_COLUMNS = ("group", "fold", "iteration", "measure", "value", "standard_error")
PHONE_COLUMNS = ("group", "fold", "phone", "examples", "measured", "reason", "expected_frames")
COMMON_COLUMNS = (
    *("group", "fold", "method", "phones"),
    *("gadd", "gadd_per_frame", "mean_phone_frames"),
)

Row = Sequence[object]


class _Measured(NamedTuple):
    """One model set's part of the tables."""

    add_lines: str
    measures: list[Row]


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
    results = Results(output)
    folder, cells = results.recipe(recipe), results.cells(recipe, folds)
    methods: dict[str, StateDivergence] = {
        name: state_divergence(name, seed) for name in ("bound", *settings.methods)
    }
    final = {cell: read_models(cell.models(iterations)) for cell in cells}
    phones = _measured_phones(final, settings.min_examples)
    pairs = {group: _lines(list(product(names, names))) for group, names in phones.items()}

    def measure(job: tuple[Cell, int]) -> _Measured:
        cell, iteration = job
        models = read_models(cell.models(iteration)).select(phones[cell.group])
        return _measure(models, methods, (cell.group, cell.fold, iteration), pairs[cell.group])

    measures: list[Row] = []
    with (
        written_whole(folder / "add.tsv") as partial,
        partial.open("w", encoding="utf-8", newline="") as stream,
    ):
        print_rows(stream, ADD_COLUMNS, [])
        for part in map_in_order(measure, product(cells, range(1, iterations + 1)), threads):
            stream.write(part.add_lines)
            measures += part.measures
    write_rows(folder / "measures.tsv", MEASURE_COLUMNS, measures)
    phone_rows = _phone_rows(final, phones, _spoken_phones(results), settings.min_examples)
    write_rows(folder / "phones.tsv", PHONE_COLUMNS, phone_rows)
    write_rows(folder / "common.tsv", COMMON_COLUMNS, _common_rows(final, phones, methods))
    for group, names in phones.items():
        note = "" if len(names) > 1 else "; GADD needs two, so lower divergence.min_examples"
        print(f"{recipe}, group {group}: measured {len(names)} phones{note}", file=sys.stderr)


def _measured_phones(final: Mapping[Cell, ModelSet], min_examples: int) -> dict[str, list[str]]:
    """Each group's phones that have enough examples in every fold."""
    phones: dict[str, list[str]] = {}
    for cell, models in final.items():
        enough = models.measured(min_examples)
        phones[cell.group] = [name for name in phones.get(cell.group, enough) if name in enough]
    return phones


def _measure(
    models: ModelSet, methods: Mapping[str, StateDivergence], key: Row, pairs: Sequence[str]
) -> _Measured:
    if len(models) < 2:
        names = [name for method in methods for name in measure_names(method)]
        return _Measured("", [(*key, name, None, None) for name in names])
    add = dict(zip(methods, add_matrices(models, models, list(methods.values())), strict=True))
    lines = []
    for method, matrix in add.items():
        [prefix] = _lines([(*key, method)])
        template = prefix + f"%.10g\n{prefix}".join(pairs) + "%.10g\n"
        lines.append(template % tuple(mean_and_error(matrix, axes=2)[0].ravel().tolist()))
    estimates = {name: Estimate.of(values) for name, values in summaries(add).items()}
    return _Measured(
        "".join(lines),
        [(*key, name, float(e), e.standard_error or None) for name, e in estimates.items()],
    )


def _lines(rows: Sequence[Row]) -> list[str]:
    """Each row as the start of a line in a %-template.

    add.tsv has a quarter of a million rows, and the csv module would take longer to write them
    than it takes to compute them. It quotes each label once, and % fills in the numbers.
    """
    lines = []
    for row in rows:
        stream = io.StringIO()
        print_rows(stream, [], [(*row, None)])
        lines.append(stream.getvalue()[1:-1].replace("%", "%%"))
    return lines


def _spoken_phones(results: Results) -> dict[str, set[str]]:
    """The phones in each group's transcripts, those of test speakers too."""
    spoken = defaultdict(set)
    for row in read_rows(results.utterances):
        spoken[row["group"]].update(row["phones"].split())
    return spoken


def _phone_rows(
    final: Mapping[Cell, ModelSet],
    phones: Mapping[str, list[str]],
    spoken: Mapping[str, set[str]],
    min_examples: int,
) -> Iterator[Row]:
    for cell, models in final.items():
        for name in sorted((spoken[cell.group] | set(models)) - NON_SPEECH):
            examples = (models.phone_counts or {}).get(name, 0)
            if name in phones[cell.group]:
                reason = ""
            elif examples == 0:
                reason = "no training examples"
            else:
                where = "" if examples < min_examples else " in another fold"
                reason = f"fewer than {min_examples} training examples{where}"
            frames = expected_frames(models.topologies[name]) if name in models else None
            yield cell.group, cell.fold, name, examples, str(not reason).lower(), reason, frames


def _common_rows(
    final: Mapping[Cell, ModelSet],
    phones: Mapping[str, list[str]],
    methods: Mapping[str, StateDivergence],
) -> Iterator[Row]:
    common = sorted(set.intersection(*map(set, phones.values())))
    for cell, every in final.items():
        key = (cell.group, cell.fold)
        if len(common) < 2:
            yield from ((*key, method, len(common), None, None, None) for method in methods)
            continue
        models = every.select(common)
        shared_frames, *add = add_matrices(models, models, [one_a_frame, *methods.values()])
        duration = np.mean([expected_frames(topology) for topology in models.topologies.values()])
        for method, matrix in zip(methods, add, strict=True):
            gadd, per_frame = (global_mean(m).mean() for m in (matrix, matrix / shared_frames))
            yield *key, method, len(common), float(gadd), float(per_frame), float(duration)
