"""The phones of new recordings."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hmmdiv.files.tsv import print_rows
from hmmdiv.inference.loop import phone_loop
from hmmdiv.recognition.decode import Decoder
from hmmdiv.recognition.scoring import scored_phones
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.stages.new_recordings import audio_files, hear, listening_models, report_faults


def recognize_recordings(
    model_file: Path, audio: Sequence[Path], channel: int | None, settings: RecognitionSettings
) -> None:
    """Print a table of each recording's phones, without silence."""
    models, files = listening_models(model_file), audio_files(audio)
    assert models.bigram is not None
    grammar = phone_loop(models.bigram, settings.bigram_weight, settings.insertion_penalty)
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
