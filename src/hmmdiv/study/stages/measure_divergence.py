"""ADD, GADD and the other measures of one recipe's models, for every group and iteration."""

import io
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.add import add_matrices, global_mean, one_a_frame
from hmmdiv.divergence.chains import expected_frames
from hmmdiv.divergence.estimate import Estimate
from hmmdiv.divergence.measures import measure_models
from hmmdiv.divergence.states import state_divergence, with_bound
from hmmdiv.files.tsv import print_rows, read_rows, write_rows
from hmmdiv.files.whole import written_whole
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.storage import read_models
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.study.layout import Experiment, Layout
from hmmdiv.symbols import NON_SPEECH

ADD_COLUMNS = ("group", "fold", "iteration", "method", "phone", "other", "add")
MEASURE_COLUMNS = ("group", "fold", "iteration", "measure", "value", "standard_error")
PHONE_COLUMNS = ("group", "fold", "phone", "examples", "measured", "reason", "expected_frames")
COMMON_COLUMNS = (
    *("group", "fold", "method", "phones"),
    *("gadd", "gadd_per_frame", "mean_phone_frames"),
)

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
    phones = _measured_phones(final, settings.min_examples)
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
    phone_rows = _phone_rows(final, phones, _spoken_phones(layout), settings.min_examples)
    write_rows(paths["phones"], PHONE_COLUMNS, phone_rows)
    write_rows(paths["common"], COMMON_COLUMNS, _common_rows(final, phones, methods, seed))
    for group, names in phones.items():
        note = "" if len(names) > 1 else "; GADD needs two, so lower divergence.min_examples"
        print(f"{recipe}, group {group}: measured {len(names)} phones{note}", file=sys.stderr)


def _measured_phones(
    final: Mapping[Experiment, ModelSet], min_examples: int
) -> dict[str, list[str]]:
    """Each group's phones that have enough examples in every fold."""
    phones: dict[str, list[str]] = {}
    for experiment, models in final.items():
        enough = models.measured(min_examples)
        phones[experiment.group] = [
            name for name in phones.get(experiment.group, enough) if name in enough
        ]
    return phones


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


def _durations(models: ModelSet) -> dict[str, float]:
    frames = expected_frames(PaddedChains.of(models.topologies.values())).sum(axis=1)
    return dict(zip(models, frames.tolist(), strict=True))


def _spoken_phones(layout: Layout) -> dict[str, set[str]]:
    """The phones in each group's transcripts, those of test speakers too."""
    spoken = defaultdict(set)
    for row in read_rows(layout.utterances):
        spoken[row["group"]].update(row["phones"].split())
    return spoken


def _phone_rows(
    final: Mapping[Experiment, ModelSet],
    phones: Mapping[str, list[str]],
    spoken: Mapping[str, set[str]],
    min_examples: int,
) -> Iterator[Row]:
    for experiment, models in final.items():
        durations = _durations(models)
        for name in sorted((spoken[experiment.group] | set(models)) - NON_SPEECH):
            examples = (models.phone_counts or {}).get(name, 0)
            if name in phones[experiment.group]:
                reason = ""
            elif examples == 0:
                reason = "no training examples"
            else:
                where = "" if examples < min_examples else " in another fold"
                reason = f"fewer than {min_examples} training examples{where}"
            frames = durations.get(name)
            yield (
                experiment.group,
                experiment.fold,
                name,
                examples,
                str(not reason).lower(),
                reason,
                frames,
            )


def _common_rows(
    final: Mapping[Experiment, ModelSet],
    phones: Mapping[str, list[str]],
    methods: Sequence[str],
    seed: int,
) -> Iterator[Row]:
    common = sorted(set.intersection(*map(set, phones.values())))
    costs = [one_a_frame, *(state_divergence(method, seed) for method in methods)]
    for experiment, every in final.items():
        key = (experiment.group, experiment.fold)
        if len(common) < 2:
            yield from ((*key, method, len(common), None, None, None) for method in methods)
            continue
        models = every.select(common)
        shared_frames, *add = add_matrices(models, models, costs)
        duration = sum(_durations(models).values()) / len(common)
        for method, matrix in zip(methods, add, strict=True):
            gadd, per_frame = (global_mean(m).mean() for m in (matrix, matrix / shared_frames))
            yield *key, method, len(common), float(gadd), float(per_frame), duration
