"""`hmmdiv export`: models, features and hypotheses for HTK and sclite."""

from pathlib import Path
from typing import Annotated

import typer


def export(
    models: Annotated[
        Path, typer.Argument(help="A model set, such as recipes/default/6/models/16.npz.")
    ],
    folder: Annotated[Path, typer.Argument(help="A new folder for the files.")],
    features: Annotated[
        bool, typer.Option(help="Write a feature file for each of the group's utterances.")
    ] = True,
    phones: Annotated[
        Path | None, typer.Option(help="A Kaldi model's phones.txt, if it is not beside it.")
    ] = None,
) -> None:
    """Write models for HVite. From a study, also the group's features and hypotheses."""
    from hmmdiv.cli import export_files as stage

    commands = stage.export(models, folder, phones, features=features)
    print(f"# Wrote {folder}. Any commands below run in that folder.", *commands, sep="\n")
