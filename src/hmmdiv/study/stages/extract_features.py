"""The MFCCs of every utterance in the manifest, as one store."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio
from hmmdiv.features.extraction import extract_features
from hmmdiv.features.store import write_store
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.layout import Layout

BATCH_SECONDS = 120
"""Speech that a thread takes at once: enough to make the hand-over cheap."""


def run(output: Path, settings: FeatureSettings, threads: int = 1) -> None:
    """Write `Layout.features(settings)`."""
    layout = Layout(output)
    # A compressed recording is decoded once for all its segments, if they come together.
    utterances = sorted(
        read_manifest(layout.utterances), key=lambda u: (u.group, u.speaker, u.audio)
    )
    every_column = FeatureSettings.model_validate(settings.stored)

    def extract(batch: list[Utterance]) -> list[tuple[str, Float32Array]]:
        return [(utterance.name, _features(utterance, every_column)) for utterance in batch]

    batches = map_in_order(extract, _batches(utterances), threads)
    frames = write_store(layout.features(settings), settings, chain.from_iterable(batches))
    print(
        f"Features ({settings.convention}, {settings.sample_rate} Hz): "
        f"{frames:,} frames from {len(utterances):,} utterances",
        file=sys.stderr,
    )


def _features(utterance: Utterance, settings: FeatureSettings) -> Float32Array:
    samples, rate = read_audio(
        utterance.audio, utterance.start, utterance.end, utterance.channel, utterance.rate
    )
    try:
        return extract_features(samples, rate, settings).frames
    except InputError as error:
        raise InputError(f"{utterance.audio}: {error}") from None


def _batches(utterances: Iterable[Utterance]) -> Iterator[list[Utterance]]:
    batch: list[Utterance] = []
    seconds = 0.0
    for utterance in utterances:
        batch.append(utterance)
        seconds += utterance.seconds
        if seconds >= BATCH_SECONDS:
            yield batch
            batch, seconds = [], 0.0
    yield batch
