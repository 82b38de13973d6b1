"""The phones of new recordings."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from hmmdiv.cli.new_recordings import audio_files, hear, listening_models, report_faults
from hmmdiv.cli.origin import origin_of
from hmmdiv.files.tsv import print_rows
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.scoring import scored_phones
from hmmdiv.settings.recipe import RecognitionSettings


def recognize_recordings(
    model_file: Path, audio: Sequence[Path], channel: int | None, overrides: Mapping[str, float]
) -> None:
    """Print a table of each recording's phones, without silence.

    The search is that of the study that holds the models, apart from `overrides`.
    """
    models, files = listening_models(model_file), audio_files(audio)
    assert models.bigram is not None
    origin = origin_of(model_file)
    search = origin.search(models) if origin else None
    bigram, settings = search or (models.bigram, RecognitionSettings())
    settings = RecognitionSettings.model_validate({**settings.model_dump(), **overrides})
    if not (search or overrides):
        print(
            f"{model_file} is in no finished study, so the bigram's weight is "
            f"{settings.bigram_weight:g} and the penalty {settings.insertion_penalty:g}.",
            file=sys.stderr,
        )
    grammar = phone_loop(bigram, settings.bigram_weight, settings.insertion_penalty)
    decoder = Decoder(models, grammar)
    faults: list[str] = []

    def rows() -> Iterator[tuple[str, str]]:
        for path, _, frames in hear(models, files, channel, faults):
            (best,) = decoder.decode(frames, np.array([0, len(frames)]))
            if best.names:
                yield str(path), " ".join(scored_phones(best.names, {}))
            else:
                faults.append(f"{path} is too short to hold a phone. Remove it.")

    print_rows(sys.stdout, ("audio", "phones"), rows())
    report_faults(faults, len(files))
