"""`hmmdiv align` and `hmmdiv recognize`: a trained model on new recordings."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from hmmdiv.errors import InputError

Models = Annotated[
    Path, typer.Argument(help="A model set, such as recipes/default/6/models/16.npz.")
]
Audio = Annotated[list[Path], typer.Argument(help="Recordings, or folders of them.")]
Channel = Annotated[
    int | None, typer.Option(min=1, help="The channel to hear, from 1. Default: all, mixed.")
]
SpeakerFolders = Annotated[
    bool,
    typer.Option(
        "--speaker-folders",
        help="Each folder holds one speaker. Default: models that adapt take together only those "
        "of a folder's recordings that sound alike.",
    ),
]


def align(
    models: Models,
    audio: Audio,
    output: Annotated[Path, typer.Option(help="The folder to write in.")] = Path("aligned"),
    text: Annotated[
        str | None,
        typer.Option(help="What one recording says. Default: the transcript beside each."),
    ] = None,
    tier: Annotated[
        str | None, typer.Option(help="The tier to align, in a TextGrid, CHAT or ELAN transcript.")
    ] = None,
    phones: Annotated[
        bool, typer.Option("--phones", help="Transcripts are phones, with | between words.")
    ] = False,
    lexicon: Annotated[
        list[Path] | None,
        typer.Option(help="Pronunciations that come before the model's own and CMUdict's."),
    ] = None,
    channel: Channel = None,
    speaker_folders: SpeakerFolders = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace files that exist, but no transcript.")
    ] = False,
) -> None:
    """Write Praat TextGrids with word and phone tiers, and tables of phones with their goodness."""
    from hmmdiv.recognizer import textgrids
    from hmmdiv.recognizer.public import Recognizer
    from hmmdiv.recognizer.recordings import Faults, Recording, audio_files, with_recognizers

    recognizer, files = Recognizer(models, lexicon=lexicon or ()), audio_files(audio)
    if text is not None and (len(files) > 1 or tier):
        raise InputError(
            "--text is for one whole recording. For several, or with --tier, put a transcript "
            "beside each."
        )
    targets = textgrids.textgrid_paths(audio, files, output)
    if text is None:
        textgrids.refuse_to_replace_transcripts(targets, tier)
    outputs = [*targets.values(), *map(textgrids.table_beside, targets.values())]
    if not overwrite and (existing := next(filter(Path.exists, outputs), None)):
        raise InputError(f"{existing} exists. Choose another --output, or add --overwrite.")
    faults, recordings = Faults(), []
    for path in files:
        with faults.kept(path):
            intervals = textgrids.transcribed(path, text, tier, faults)
            recordings.append(Recording.open(path, channel, intervals))
    written = sum(
        textgrids.write_alignment(own, recording, targets[recording.path], faults, phones=phones)
        for recording, own in with_recognizers(recognizer, recordings, speaker_folders)
    )
    print(f"Aligned {written} of {len(files)} recordings into {output}.", flush=True)
    for doubt in faults.doubts:
        print(f"Warning: {doubt}", file=sys.stderr)
    faults.raise_any(len(files))


def recognize(
    models: Models,
    audio: Audio,
    bigram_weight: Annotated[
        float | None, typer.Option(min=0, max=1000, help="Default: the models' own.")
    ] = None,
    insertion_penalty: Annotated[
        float | None, typer.Option(min=-1000, max=1000, help="Default: the models' own.")
    ] = None,
    channel: Channel = None,
    speaker_folders: SpeakerFolders = False,
) -> None:
    """Print the phones of each recording, as TSV."""
    from hmmdiv.files.tsv import print_rows
    from hmmdiv.recognizer.public import Recognizer
    from hmmdiv.recognizer.recordings import Faults, audio_files, recognized

    recognizer = Recognizer(
        models, bigram_weight=bigram_weight, insertion_penalty=insertion_penalty
    )
    files, faults = audio_files(audio), Faults()
    if recognizer.models.search is None and bigram_weight is None and insertion_penalty is None:
        weight, penalty = recognizer.search
        print(
            f"{models} records no search weights and is in no finished study, so the bigram's "
            f"weight is {weight:g} and the penalty {penalty:g}.",
            file=sys.stderr,
        )
    rows = recognized(recognizer, files, channel, speaker_folders, faults)
    print_rows(sys.stdout, ("audio", "phones"), ((path, " ".join(p)) for path, p in rows))
    faults.raise_any(len(files))
