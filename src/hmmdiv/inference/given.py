"""Arrays and transcripts of phones, as a Python program gives them, made into a dataset."""

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import ArrayLike

from hmmdiv.arrays import Float32Array, FloatArray
from hmmdiv.corpus.manifest import MAX_SECONDS, Utterance, Word
from hmmdiv.corpus.phones import spellings
from hmmdiv.corpus.transcript import WORD_BOUNDARY, phone_words
from hmmdiv.errors import InputError
from hmmdiv.features.extraction import prepared_features
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.settings.features import STATICS, FeatureSettings

Transcript = str | Sequence[str]
"""Phones, in a list or with spaces between them. "|" stands between two words."""

FRAMES_A_SECOND = 100
_LARGEST = 1e15
"""Features are squared in float32."""
_ROUNDING = 1e-3
"""Far above float32's rounding of an MFCC, and far below any real difference between two."""


def checked_arrays(features: Iterable[ArrayLike]) -> list[Float32Array]:
    """Each utterance's features as a float32 array of shape (frames, width), all of one width."""
    arrays = []
    for number, given in enumerate(_listed(features, "features", "an array")):
        try:
            array = np.asarray(given, np.float64 if isinstance(given, list) else None)
        except (TypeError, ValueError):
            array = np.array(None)
        if array.dtype.kind not in "fiu":
            raise InputError(f"features[{number}] is not an array of numbers.")
        if array.ndim != 2 or not array.size:
            raise InputError(
                f"features[{number}] has shape {array.shape}. Give a list with an array of shape "
                "(frames, features) for each utterance, as hmmdiv.mfcc returns."
            )
        if not np.abs(array).max() < _LARGEST:
            raise InputError(f"features[{number}] holds NaN, infinity or numbers over 1e15.")
        if len(array) > MAX_SECONDS * FRAMES_A_SECOND:
            raise InputError(
                f"features[{number}] has over {MAX_SECONDS * FRAMES_A_SECOND:,} frames. "
                "Cut it into utterances."
            )
        arrays.append(np.ascontiguousarray(array, np.float32))
        if array.shape[1] != arrays[0].shape[1]:
            raise InputError(
                f"features[0] has shape {arrays[0].shape} and features[{number}] {array.shape}. "
                "Give (frames, features) with the same features in all; transpose librosa's."
            )
    return arrays


def are_mfccs(arrays: Sequence[Float32Array]) -> bool:
    """Whether the arrays are 13 statics and their deltas, as `mfcc` and `extract_features` give.

    Where frames of silence have been dropped, a few deltas no longer fit their neighbours.
    """
    if arrays[0].shape[1] not in (STATICS, 2 * STATICS, 3 * STATICS):
        return False
    fitting = sum(int(_deltas_fit(frames).sum()) for frames in arrays)
    return 2 * fitting > sum(map(len, arrays))


def prepared_mfccs(arrays: Sequence[Float32Array], settings: FeatureSettings) -> list[Float32Array]:
    """What `extract_features` would give, from `mfcc`'s arrays. Its own arrays stay as they are."""

    def prepared(frames: Float32Array) -> Float32Array:
        mean = frames[:, :STATICS].mean(axis=0, dtype=np.float64)
        is_plain = np.abs(mean).max() < _ROUNDING and _deltas_fit(frames).all()
        kept = prepared_features(frames, settings).frames if is_plain else frames
        return kept[:, : settings.stored_dimensions]

    return [prepared(frames) for frames in arrays]


def given_dataset(
    arrays: Sequence[Float32Array],
    transcripts: Iterable[Transcript] | None = None,
    speakers: Iterable[object] | None = None,
    models: Container[str] = (),
) -> Dataset:
    """One group of utterances, named by their numbers. By default each is another speaker's."""
    names = [str(number) for number in range(len(arrays))]
    words = [[] for _ in names] if transcripts is None else _words(transcripts, models)
    voices = names if speakers is None else [*map(str, _listed(speakers, "speakers", "a name"))]
    for what, listed in (("transcripts", words), ("speakers", voices)):
        if len(listed) != len(arrays):
            raise InputError(
                f"There are {len(arrays)} arrays of features and {len(listed)} {what}. "
                "Give one of each for every utterance, in the same order."
            )
    utterances = [
        Utterance(name, speaker, "", "train", "", len(frames) / FRAMES_A_SECOND, own)
        for name, speaker, frames, own in zip(names, voices, arrays, words, strict=True)
    ]
    return Dataset(utterances, FramesInMemory(dict(zip(names, arrays, strict=True))))


def phone_text(transcript: object, name: str) -> str:
    """A transcript as one string. `name` is what a message calls it."""
    if isinstance(transcript, Iterable) and not isinstance(transcript, str):
        parts = list(transcript)
        transcript = " ".join(parts) if all(isinstance(part, str) for part in parts) else None
    if not isinstance(transcript, str):
        raise InputError(f'{name} is not text. Give a string, or a list such as ["W", "IY"].')
    return unicodedata.normalize("NFC", transcript)


def _words(transcripts: Iterable[Transcript], models: Container[str]) -> list[list[Word]]:
    texts = [
        phone_text(transcript, f"transcripts[{number}]")
        for number, transcript in enumerate(_listed(transcripts, "transcripts", "a list of phones"))
    ]
    symbols = Counter(s for text in texts for s in text.split() if s != WORD_BOUNDARY)
    spelt = spellings(symbols, models)
    words = [phone_words(text, "", spelt) for text in texts]
    if [] in words:
        raise InputError(f"transcripts[{words.index([])}] has no phones. Write what is said.")
    return words


def _listed(given: object, name: str, each: str) -> list:
    if isinstance(given, str | Mapping) or not isinstance(given, Iterable):
        raise InputError(f"{name} is not a list. Give a list with {each} for each utterance.")
    if not (items := list(given)):
        raise InputError(f"{name} is empty. Give {each} for each utterance.")
    return items


def _deltas_fit(frames: FloatArray) -> np.ndarray:
    """Whether each frame's later columns are the regressions over ±2 frames of the earlier."""
    padded = np.pad(frames[:, :-STATICS], ((2, 2), (0, 0)), "edge")
    deltas = (padded[3:-1] - padded[1:-3] + 2 * (padded[4:] - padded[:-4])) / 10
    return np.abs(deltas - frames[:, STATICS:]).max(axis=1, initial=0) < _ROUNDING
