"""Writing the files that HVite reads: models, their list, a dictionary and a network."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.files.whole import written_whole
from hmmdiv.interchange.feature_kinds import is_trimmed, parameter_kind
from hmmdiv.interchange.htk_names import quoted
from hmmdiv.model.hmm import shortfall
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH


def write_models(path: Path, models: ModelSet) -> None:
    """Write a text model file. Tied states become ~s macros."""
    _write_lines(path, _model_lines(models))


def write_list(path: Path, names: Sequence[str]) -> None:
    """Write a list of models or labels."""
    _write_lines(path, map(quoted, names))


def write_dictionary(path: Path, units: Sequence[str]) -> None:
    """Make each unit a word. HVite prints nothing for those that are not speech."""
    # Without the probability, HTK would take a phone named 9 or nan for one.
    lines = (
        f"{quoted(unit)} {'[] ' if unit in NON_SPEECH else ''}1.0 {quoted(unit)}"
        for unit in sorted(set(units))
    )
    _write_lines(path, lines)


def write_network(path: Path, units: Sequence[str], log_weights: Float64Array) -> None:
    """Write a standard lattice file with a link for each finite weight from row to column.

    The extra last row of `log_weights` begins a path, and the extra last column ends one.
    """
    words = [*map(quoted, units), "!NULL", "!NULL"]
    links = [
        f"S={source} E={target + (target == len(units))} l={log_weights[source, target]:.8g}"
        for source, target in np.argwhere(np.isfinite(log_weights))
    ]
    lines = [
        *("VERSION=1.0", f"N={len(words)} L={len(links)}"),
        *(f"I={number} W={word}" for number, word in enumerate(words)),
        *(f"J={number} {link}" for number, link in enumerate(links)),
    ]
    _write_lines(path, lines)


def _model_lines(models: ModelSet) -> Iterator[str]:
    features = models.mixtures.means.shape[2]
    yield f"~o <STREAMINFO> 1 {features} <VECSIZE> {features}"
    yield f"<NULLD> <{parameter_kind(models)}> <DIAGC>"
    if is_trimmed(models):
        yield '<HMMSETID> "trimmed-silence-speech-mean"'
    if models.variance_floor is not None:
        yield f'~v "varFloor1"\n<VARIANCE> {features}\n{_numbers(models.variance_floor)}'
    uses = Counter(state for each in models.topologies.values() for state in each.states.tolist())
    for state in (state for state in uses if uses[state] > 1):
        yield f'~s "state{state}"'
        yield from _state_lines(models, state)
    for name, (states, start, transitions) in models.topologies.items():
        yield f"~h {quoted(name)}\n<BEGINHMM>\n<NUMSTATES> {len(states) + 2}"
        for number, state in enumerate(states.tolist(), start=2):
            yield f"<STATE> {number}"
            yield from [f'~s "state{state}"'] if uses[state] > 1 else _state_lines(models, state)
        rows = np.vstack([start, transitions])
        matrix = np.pad(np.column_stack([rows, shortfall(rows)]), ((0, 1), (1, 0)))
        yield from (f"<TRANSP> {len(matrix)}", *map(_numbers, matrix), "<ENDHMM>")


def _state_lines(models: ModelSet, state: int) -> Iterator[str]:
    weights, means, variances = (array[state] for array in models.mixtures)
    present = np.flatnonzero(weights)
    yield f"<NUMMIXES> {present[-1] + 1}"
    for component in present:
        yield f"<MIXTURE> {component + 1} {weights[component]:.8e}"
        yield f"<MEAN> {means.shape[1]}\n{_numbers(means[component])}"
        yield f"<VARIANCE> {means.shape[1]}\n{_numbers(variances[component])}"


def _numbers(values: Float64Array) -> str:
    """Nine digits, which is all that HTK's float32 holds."""
    return " %.8e" * len(values) % tuple(values.tolist())


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with written_whole(path) as partial, partial.open("w", encoding="utf-8") as file:
        file.writelines(f"{line}\n" for line in lines)
