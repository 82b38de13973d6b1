"""How frames depend on each other in speech and in its models (Bilmes, sections 4.4 and 5)."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from hmmdiv.arrays import Float32Array
from hmmdiv.diagnostics.aligned import Aligned, stretches
from hmmdiv.diagnostics.running_speech import running_speech
from hmmdiv.inference.dataset import FrameSource
from hmmdiv.model import dependence
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.features import STATICS

LAGS = 15
MOST_FRAMES = 100_000
"""Whole utterances are drawn at random until their speech has this many frames."""
COUNTED_FRAMES = 30_000
"""Mutual information by lag costs far more a frame than the rest, so it takes the first of them."""


class Covariance(NamedTuple):
    """The covariance of a feature, counted from 1, with itself `lag` frames later."""

    feature: int
    lag: int
    speech: float
    model: float


class Information(NamedTuple):
    """The mean mutual information, in bits, between features `lag` frames apart."""

    source: str
    lag: int
    any_feature: float
    same_feature: float


class Neighbours(NamedTuple):
    """Lower bounds on the bits between neighbouring frames, and the most that they could show."""

    source: str
    pairs: int
    bits: float
    bits_given_state: float
    ceiling: float


class Comparison:
    """Stretches of speech, and as many of the same lengths sampled from the models."""

    def __init__(
        self,
        models: ModelSet,
        aligned: Sequence[Aligned],
        stored: FrameSource,
        adapted: FrameSource,
        rng: np.random.Generator,
    ) -> None:
        """`adapted` has the frames that the models expect. `aligned` must hold some phone."""
        self._hmm, self._rng = running_speech(models), rng
        self._projected = models.front_end.projection is not None
        self._speech: list[Float32Array] = []
        self._statics: list[Float32Array] = []
        self._states = []
        frames = 0
        for index in rng.permutation(len(aligned)):
            name, alignment = aligned[index]
            features, statics = adapted.read([name]), stored.read([name])[:, :STATICS]
            for stretch in stretches(alignment):
                self._speech.append(features[stretch])
                self._statics.append(statics[stretch])
                self._states.append(alignment.states[stretch])
                frames += stretch.stop - stretch.start
            if frames >= MOST_FRAMES:
                break
        self._ends = np.cumsum([len(stretch) for stretch in self._speech])
        self._sample = self._hmm.sample(rng, frames)

    def autocovariances(self) -> Iterator[Covariance]:
        """Yield each feature's autocovariance in the speech, and in the models in closed form."""
        lags = _lags(self._speech)
        speech = dependence.empirical_autocovariance(self._speech, lags)
        model = self._hmm.autocovariance(lags)
        for feature in range(self._hmm.dimensions):
            for lag in range(lags + 1):
                at = lag, feature, feature
                yield Covariance(feature + 1, lag, float(speech[at]), float(model[at]))

    def information(self) -> Iterator[Information]:
        """Yield mutual information by lag over the first 13 features (Bilmes's figure 7).

        The model's frames in a random order are independent draws from its overall mixture.
        """
        count, sampled = self._ends.searchsorted(COUNTED_FRAMES) + 1, self._sample.features
        sources = {
            "speech": self._speech,
            "model": self._cut(sampled),
            "independent": self._cut(self._rng.permutation(sampled)),
        }
        for source, every in sources.items():
            sequences = [frames[:, :STATICS] for frames in every[:count]]
            bits = dependence.mutual_information(sequences, _lags(sequences))
            for lag, pairs in enumerate(bits[1:], 1):
                yield Information(source, lag, float(pairs.mean()), float(pairs.diagonal().mean()))

    def neighbours(self) -> Iterator[Neighbours]:
        """Yield the bits between neighbouring frames' statics. Deltas would overlap in time."""
        pairs = int(self._ends[-1]) - len(self._ends)
        if not pairs:
            return
        sources: dict[str, tuple[Any, Any]] = {"speech": (self._statics, self._states)}
        if not self._projected:
            features, states = self._sample
            sources["model"] = self._cut(features[:, :STATICS]), self._cut(states)
        # Picking one predecessor out of n shows at most log₂ n bits.
        ceiling = math.log2(np.clip(pairs // 2, 1, dependence.CANDIDATES))
        for source, (frames, labels) in sources.items():
            bits = dependence.neighbour_dependence(frames, labels, self._rng)
            yield Neighbours(source, pairs, *bits, ceiling)

    def _cut(self, sampled: NDArray[Any]) -> list[NDArray[Any]]:
        return np.split(sampled, self._ends[:-1])


def _lags(sequences: Sequence[NDArray[Any]]) -> int:
    return min(LAGS, max(map(len, sequences)) - 1)
