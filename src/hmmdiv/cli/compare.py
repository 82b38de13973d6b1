"""`hmmdiv compare`: distances between models, as TSV on standard output."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from hmmdiv.errors import InputError

if TYPE_CHECKING:
    from hmmdiv.model.model_set import ModelSet

Table = tuple[Sequence[str], Iterable[Sequence[object]]]


def compare(
    models: Annotated[
        Path, typer.Argument(help="A model set: hmmdiv's .npz, or HTK's or Kaldi's text.")
    ],
    other: Annotated[
        Path | None, typer.Argument(help="A second set, for the columns. Default: the first.")
    ] = None,
    method: Annotated[
        str | None,
        typer.Option(
            help="ADD's state divergence: bound (the default), matched, variational or sampled."
        ),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="For the sampled method.")] = 0,
    standard_errors: Annotated[
        bool,
        typer.Option("--standard-errors", help="Print each sampled ADD's error in its place."),
    ] = False,
    nearest: Annotated[
        int | None,
        typer.Option(min=1, metavar="K", help="List each phone's K nearest, as a phone map."),
    ] = None,
    merge: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Propose N merges instead, as a phone map."),
    ] = None,
    min_examples: Annotated[
        int | None,
        typer.Option(
            min=0,
            help="Leave out silence, and phones with fewer training examples. By default the "
            "matrix has every model, and --nearest and --merge use GADD's threshold.",
        ),
    ] = None,
    same_features: Annotated[
        bool,
        typer.Option("--same-features", help="Vouch that two toolkits' sets share features."),
    ] = False,
    phones: Annotated[
        Path | None, typer.Option(help="Kaldi's phones.txt, if it is not beside the model.")
    ] = None,
) -> None:
    """Print the matrix of ADD between models, each phone's nearest, or phones to merge."""
    from hmmdiv.divergence.checks import require_comparable
    from hmmdiv.files.tsv import print_rows
    from hmmdiv.interchange.feature_kinds import require_same_kind
    from hmmdiv.interchange.load import load_models
    from hmmdiv.settings.divergence import MIN_EXAMPLES

    if merge and (nearest or other):
        raise InputError("--merge works within one model set. Give one, and no --nearest.")
    if (nearest or merge) and (method or standard_errors):
        raise InputError("--nearest and --merge have a distance of their own. Give no --method.")
    if standard_errors and method != "sampled":
        raise InputError("Only sampled values have standard errors. Add --method sampled.")
    if min_examples is None and (nearest or merge):
        min_examples = MIN_EXAMPLES
    first = _selected(models, load_models(models, phones), min_examples)
    second = first if other is None else _selected(other, load_models(other, phones), min_examples)
    require_comparable(first, second)
    if not same_features:
        require_same_kind(first, second)
    if merge:
        table = _merges(first, merge)
    elif nearest:
        table = _nearest(first, second, nearest)
    else:
        table = _matrix(first, second, method or "bound", seed, standard_errors)
    print_rows(sys.stdout, *table)


def _selected(path: Path, models: "ModelSet", min_examples: int | None) -> "ModelSet":
    from hmmdiv.interchange.foreign import ForeignModelSet

    if min_examples is None:
        return models
    kept = models.measured(min_examples)
    absent = [name for name in models if name not in kept]
    joined = [*filter(models.is_speech, absent)] if isinstance(models, ForeignModelSet) else []
    if left_out := [name for name in absent if name not in joined]:
        print(
            f"{path}: left out as not speech, or under --min-examples {min_examples}:",
            *left_out,
            file=sys.stderr,
        )
    if joined:
        print(
            f"{path}: variants that share their states, such as {joined[0]}, count as one phone.",
            file=sys.stderr,
        )
    return kept


def _matrix(first: "ModelSet", second: "ModelSet", method: str, seed: int, errors: bool) -> Table:
    from hmmdiv.divergence.add import add_matrices
    from hmmdiv.divergence.estimate import mean_and_error
    from hmmdiv.divergence.states import state_divergence

    [add] = add_matrices(first, second, [state_divergence(method, seed)])
    mean, error = mean_and_error(add, axes=2)
    rows = zip(first, error if errors else mean, strict=True)
    return ["phone", *second], ([name, *(f"{x:.10g}" for x in row.tolist())] for name, row in rows)


def _nearest(first: "ModelSet", second: "ModelSet", count: int) -> Table:
    from hmmdiv.divergence.nearest import NEAREST_COLUMNS, nearest_rows

    rows = nearest_rows(first, second, count)
    return NEAREST_COLUMNS, [(*row[:-1], f"{row[-1]:.4f}") for row in rows]


def _merges(models: "ModelSet", count: int) -> Table:
    from hmmdiv.divergence.nearest import proposed_merges

    return ["phone", "merged"], proposed_merges(models, count).items()
