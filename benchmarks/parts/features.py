"""MFCCs beside librosa's, reading the audio included."""

from collections.abc import Iterator
from functools import partial

import librosa
import numpy as np
import soundfile

from benchmarks.processes import cpu_a_call
from benchmarks.setting import Setting
from benchmarks.table import Check, Row, difference, race
from benchmarks.workflow import plain_study
from hmmdiv import mfcc
from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.features.audio import read_audio
from hmmdiv.features.matrices import Convention

FILES = 200


def measure(setting: Setting) -> Iterator[Row]:
    """Both inside this process, so librosa's seconds of imports are not counted."""
    utterances = read_manifest(plain_study(setting).results.utterances)
    files = [u.audio for u in utterances[:: max(1, len(utterances) // FILES)]]

    def ours(convention: Convention) -> list[Float32Array]:
        return [mfcc(*read_audio(file), convention=convention) for file in files]

    def theirs() -> list[Float32Array]:
        return [_librosa(file) for file in files]

    peer = cpu_a_call(theirs, 2)
    largest = max(np.abs(a - b).max() for a, b in zip(ours("librosa"), theirs(), strict=True))
    checks: dict[Convention, Check] = {
        "librosa": difference("features", largest, 0.05),
        "htk": Check("the default, checked in HCopy's row"),
    }
    for convention, check in checks.items():
        work = f"Features of {len(files)} files, `convention: {convention}`"
        yield race(work, cpu_a_call(partial(ours, convention), 2), "librosa", peer, 3, check)


def _librosa(file: str) -> Float32Array:
    samples, rate = soundfile.read(file, dtype="float32")
    statics = librosa.feature.mfcc(
        y=samples,
        sr=rate,
        n_mfcc=13,
        n_mels=26,
        n_fft=rate // 40,
        hop_length=rate // 100,
        window="hamming",
        center=False,
    )
    deltas = librosa.feature.delta(statics, width=5, mode="nearest")
    accelerations = librosa.feature.delta(deltas, width=5, mode="nearest")
    return np.vstack([statics - statics.mean(axis=1, keepdims=True), deltas, accelerations]).T
