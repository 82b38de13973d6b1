"""`hmmdiv align` and `hmmdiv recognize`: a trained model on new recordings."""

from pathlib import Path
from typing import Annotated

import typer

Models = Annotated[
    Path, typer.Argument(help="A model set, such as recipes/default/6/models/16.npz.")
]
Audio = Annotated[list[Path], typer.Argument(help="Recordings, or folders of them.")]
Channel = Annotated[
    int | None, typer.Option(min=1, help="The channel to hear, from 1. Default: all, mixed.")
]


def align(
    models: Models,
    audio: Audio,
    output: Annotated[Path, typer.Option(help="The folder for the TextGrids.")] = Path("aligned"),
    text: Annotated[
        str | None,
        typer.Option(help="What one recording says. Default: the .lab or .txt file beside each."),
    ] = None,
    phones: Annotated[
        bool, typer.Option("--phones", help="Transcripts are phones, with | between words.")
    ] = False,
    lexicon: Annotated[
        list[Path] | None,
        typer.Option(help="Pronunciations that come before the model's own and CMUdict's."),
    ] = None,
    channel: Channel = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace TextGrids that exist.")
    ] = False,
) -> None:
    """Write Praat TextGrids with word and phone tiers."""
    from hmmdiv.cli.align_recordings import align_recordings

    align_recordings(
        models,
        audio,
        output,
        text=text,
        phones=phones,
        lexicons=lexicon or [],
        channel=channel,
        overwrite=overwrite,
    )


def recognize(
    models: Models,
    audio: Audio,
    bigram_weight: Annotated[
        float | None, typer.Option(min=0, max=1000, help="Default: the study's.")
    ] = None,
    insertion_penalty: Annotated[
        float | None, typer.Option(min=-1000, max=1000, help="Default: the study's.")
    ] = None,
    channel: Channel = None,
) -> None:
    """Print the phones of each recording, as TSV."""
    from hmmdiv.cli.recognize_recordings import recognize_recordings

    given = {"bigram_weight": bigram_weight, "insertion_penalty": insertion_penalty}
    recognize_recordings(models, audio, channel, {k: v for k, v in given.items() if v is not None})
