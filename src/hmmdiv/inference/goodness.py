"""How well speech fits its transcript: phone by phone, and as a whole."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.manifest import Word
from hmmdiv.inference.align import Aligner, Segment
from hmmdiv.inference.transcripts import compile_transcript
from hmmdiv.kernels.networks import Network
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH

WORST_FIT = -1.0
"""No fit is lower. A recording that is too short for its transcript has this one."""

_MOST_DECOYS, _DECOY_PHONES = 8, 160
"""Luck evens out over a long transcript, so decoys are tried until they hold so many phones."""
_DRAWS = 4096


class JudgedAlignment(NamedTuple):
    """The best path through a transcript, and how well the speech agrees with it."""

    segments: list[Segment]
    goodness: list[float]
    """Each segment's goodness of pronunciation, in nats a frame. The best possible is 0.

    It is the mean log ratio of the likelihood of the aligned state to that of the frame's best
    state: Witt and Young's (2000) measure, with a free choice of states for their phone loop.
    """
    fit: float
    """See `TranscriptJudge.fit`."""


class TranscriptJudge:
    """Judges any number of utterances, from any thread. Every phone must have a model."""

    def __init__(self, models: ModelSet) -> None:
        self._aligner = aligner = Aligner(models)
        self._is_phone = np.array([name not in NON_SPEECH for name in aligner.numbers])
        counts = models.phone_counts or {}
        weights = self._is_phone * [counts.get(name, 0) + 1 for name in aligner.numbers]
        # The same draws serve every utterance, so a fit depends on nothing else that is judged.
        self._draws = np.random.default_rng(0).choice(
            len(weights), _DRAWS, p=weights / weights.sum()
        )

    def align(self, frames: Float32Array, words: Sequence[Word]) -> JudgedAlignment | None:
        """None if the frames are too few for the transcript."""
        compiled = compile_transcript(words, self._aligner.numbers)
        scores = self._aligner.relative_scores(frames)
        if (alignment := self._aligner.align_scores(scores, compiled)) is None:
            return None
        aligned = scores[np.arange(len(scores)), alignment.states]
        return JudgedAlignment(
            alignment.segments,
            [float(aligned[start:end].mean()) for _, start, end, _ in alignment.segments],
            self._against_decoys(scores, compiled.network, alignment.log_likelihood, math.inf),
        )

    def fit(self, frames: Float32Array, words: Sequence[Word], enough: float = math.inf) -> float:
        """Return how far the transcript goes from random phones (0) to a perfect match (1).

        A decoy is the transcript with each phone drawn at random, by its frequency in training. A
        perfect match is in the best state at every frame. Noise and an odd voice lower all three
        likelihoods, and so move the fit little. Past `enough`, no more decoys are tried.
        """
        network = compile_transcript(words, self._aligner.numbers).network
        scores = self._aligner.relative_scores(frames)
        own = self._aligner.best_score(scores, network)
        return self._against_decoys(scores, network, own, enough) if own > -math.inf else WORST_FIT

    def _against_decoys(
        self, scores: Float32Array, network: Network, own: float, enough: float
    ) -> float:
        """A transcript of noises alone has no phone that could be wrong, and its fit is 1."""
        phones = np.flatnonzero(self._is_phone[network.units])
        fit, total, count = 1.0, 0.0, len(phones)
        for tried in range(count and min(_MOST_DECOYS, math.ceil(_DECOY_PHONES / count))):
            units = network.units.copy()
            units[phones] = self._draws.take(np.arange(count) + tried * count, mode="wrap")
            total += self._aligner.best_score(scores, network._replace(units=units))
            fit = 1 - own * (tried + 1) / total
            if fit > enough:
                break
        return max(fit, WORST_FIT)
