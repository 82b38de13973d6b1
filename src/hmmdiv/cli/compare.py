"""`hmmdiv compare`: distances between models, as TSV on standard output."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def compare(
    models: Annotated[Path, typer.Argument(help="A model set: hmmdiv's .npz or HTK's text.")],
    other: Annotated[
        Path | None, typer.Argument(help="A second set, for the columns. Default: the first.")
    ] = None,
    method: Annotated[
        str, typer.Option(help="The state divergence: bound, matched, variational or sampled.")
    ] = "bound",
) -> None:
    """Print the matrix of ADD between models."""
    from hmmdiv.divergence.add import add_matrices
    from hmmdiv.divergence.estimate import mean_and_error
    from hmmdiv.divergence.states import state_divergence
    from hmmdiv.files.tsv import print_rows
    from hmmdiv.interchange.load import load_models

    first = load_models(models)
    second = first if other is None else load_models(other)
    values, _ = mean_and_error(add_matrices(first, second, [state_divergence(method)])[0], axes=2)
    rows = ((name, *row.tolist()) for name, row in zip(first, values, strict=True))
    print_rows(sys.stdout, ["phone", *second], rows)
