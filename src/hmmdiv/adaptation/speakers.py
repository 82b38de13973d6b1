"""From stored features to those that a model set expects, speaker by speaker."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import reduce
from typing import TypeVar

import numpy as np

from hmmdiv.adaptation.fmllr import Estimator, Sums, best_transform
from hmmdiv.adaptation.normalization import CmvnStatistics
from hmmdiv.adaptation.transforms import Speaker, Transform, by_speaker, speaker_of, transformed
from hmmdiv.adaptation.warps import choose_warp, warp_matrix
from hmmdiv.arrays import Float32Array, FloatArray
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.inference.loop import phone_loop
from hmmdiv.inference.loop_posteriors import LoopPosteriors, sparse
from hmmdiv.inference.posteriors import Posteriors, TranscribedDataset
from hmmdiv.kernels.gaussians import expand
from hmmdiv.kernels.occupancy import Occupancy, component_posteriors
from hmmdiv.model.model_set import FrontEnd, ModelSet
from hmmdiv.parallel import map_in_order
from hmmdiv.settings.features import FeatureSettings

Result = TypeVar("Result")
BatchPosteriors = tuple[Batch, Occupancy, FloatArray]

LOOP_SCALE = 0.15
"""Without transcripts, posteriors come from the phone loop with log-likelihoods scaled by this."""


def adapted(models: ModelSet, dataset: Dataset) -> Dataset:
    """Return the dataset with the features that the models expect. Transcripts are not read.

    Each speaker is normalised, warped, projected and adapted as the models' training speakers were,
    from that speaker's utterances alone. For models that need none of this it is `dataset` itself.
    """
    return Adapter(dataset).adapted_to(models)


class Adapter:
    """Adapts one dataset to one model set after another, reusing the steps that they share."""

    def __init__(self, dataset: Dataset, *, transcripts: bool = False) -> None:
        self._dataset, self._speakers, self._transcripts = dataset, by_speaker(dataset), transcripts
        self._keys: list[object] = []
        self._normalizing: dict[Speaker, Transform] = {}
        self._unadapted: dict[Speaker, Transform] = {}
        self._transforms: dict[Speaker, Transform] = {}
        self._adapted = dataset
        self._warps: dict[Speaker, float] = {}
        self._log_jacobians: dict[Speaker, float] = {}

    def adapted_to(self, models: ModelSet) -> Dataset:
        """Return the dataset with the features that the models expect."""
        if not models.needs_adapting:
            return self._dataset
        self._follow(models, steps=3)
        return self._adapted

    def before_fmllr(self, models: ModelSet) -> Dataset:
        """Return the features that the models expect, without the speakers' fMLLR transforms."""
        self._follow(models, steps=2)
        return transformed(self._dataset, self._unadapted)

    def warps_for(self, models: ModelSet) -> dict[Speaker, float]:
        """Return each speaker's warp factor, or nothing if the models do not warp."""
        self._follow(models, steps=1)
        return self._warps

    def transforms_for(self, models: ModelSet) -> dict[Speaker, Transform]:
        """Each speaker's whole map from stored features to the frames that the models expect."""
        self._follow(models, steps=3)
        return self._transforms

    def log_jacobians(self, models: ModelSet) -> list[float]:
        """Return, for each utterance, what fMLLR adds to the log-likelihood of a frame."""
        self._follow(models, steps=3)
        return [self._log_jacobians.get(speaker_of(u), 0.0) for u in self._dataset.utterances]

    def _follow(self, models: ModelSet, steps: int) -> None:
        """Run the first `steps` steps of the models' front end, skipping those already run."""
        assert models.features is not None
        keys = _keys(models.features, models.front_end)
        for number, step in enumerate((self._normalize, self._project, self._adapt)[:steps]):
            if keys[: number + 1] != self._keys[: number + 1]:
                step(models.features, models.front_end)
                self._keys = keys[: number + 1]

    def _each(self, work: Callable[[Speaker], Result]) -> dict[Speaker, Result]:
        results = map_in_order(work, self._speakers, self._dataset.threads)
        return dict(zip(self._speakers, results, strict=True))

    def _normalize(self, features: FeatureSettings, front_end: FrontEnd) -> None:
        self._warps, reference = {}, front_end.warp_reference
        if reference is not None:
            self._warps = self._each(lambda s: choose_warp(self._speakers[s], features, reference))

        def transform(speaker: Speaker) -> Transform:
            matrix = np.eye(features.stored_dimensions)
            if self._warps:
                matrix = warp_matrix(features, self._warps[speaker])
            if features.normalize:
                return CmvnStatistics.of(self._speakers[speaker]).normalizing(matrix)
            return Transform(matrix, np.zeros(len(matrix)))

        self._normalizing = self._each(transform)

    def _project(self, features: FeatureSettings, front_end: FrontEnd) -> None:
        self._unadapted, matrix = self._normalizing, front_end.projection
        if matrix is not None:
            projection = Transform(matrix, np.zeros(matrix.shape[1]), features.splice)
            self._unadapted = {s: own.then(projection) for s, own in self._normalizing.items()}

    def _adapt(self, _: FeatureSettings, front_end: FrontEnd) -> None:
        transforms, self._log_jacobians = dict(self._unadapted), {}
        if front_end.target is not None:
            assert front_end.first_pass is not None
            estimator = Estimator(front_end.target)
            first, later = (
                (_from_transcripts if self._transcripts else _from_loop)(models)
                for models in (
                    replace(front_end.target, mixtures=front_end.first_pass),
                    front_end.target,
                )
            )

            def fit(speaker: Speaker) -> Transform:
                stored, before = self._speakers[speaker], self._unadapted[speaker]
                # A third pass gains nothing on held-out speakers.
                unadapted = current = transformed(stored, {speaker: before})
                for find_posteriors in (first, later):
                    sums = (
                        estimator.sums(unadapted.frames_of(batch), occupancy, posteriors)
                        for batch, occupancy, posteriors in find_posteriors(current)
                    )
                    transform = best_transform(reduce(Sums.plus, sums, estimator.prior))
                    current = transformed(stored, {speaker: before.then(transform)})
                return transform

            for speaker, transform in self._each(fit).items():
                transforms[speaker] = transforms[speaker].then(transform)
                self._log_jacobians[speaker] = float(np.linalg.slogdet(transform.matrix)[1])
        self._transforms, self._adapted = transforms, transformed(self._dataset, transforms)


def _keys(features: FeatureSettings, front_end: FrontEnd) -> list[object]:
    """Return a key for each of the three steps, which is equal where two front ends agree."""
    reference, projection, target, _ = front_end
    arrays = (reference and reference.means, projection, target and target.mixtures.means)
    return [(features, a.tobytes() if isinstance(a, np.ndarray) else None) for a in arrays]


def _from_transcripts(models: ModelSet) -> Callable[[Dataset], Iterator[BatchPosteriors]]:
    def of_batch(posteriors: Posteriors) -> BatchPosteriors:
        batch, _, gaussians, expanded, found = posteriors
        return batch, found.occupancy, component_posteriors(gaussians, expanded, found.occupancy)

    return lambda dataset: TranscribedDataset(dataset).map(models, of_batch)


def _from_loop(models: ModelSet) -> Callable[[Dataset], Iterator[BatchPosteriors]]:
    assert models.bigram is not None
    loop = LoopPosteriors(models, phone_loop(models.bigram, 1, 0), LOOP_SCALE)

    def of_batch(batch: Batch, frames: Float32Array) -> BatchPosteriors:
        expanded = expand(loop.gaussians, frames)
        occupancy = sparse(loop.find(loop.scores(expanded), batch.first_frame)[1])
        return batch, occupancy, component_posteriors(loop.gaussians, expanded, occupancy)

    return lambda dataset: dataset.map(of_batch)
