"""Forward-backward over a selection of transcribed utterances."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from hmmdiv.arrays import Float32Array, FloatArray
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.dataset import Batch, Dataset
from hmmdiv.inference.transcripts import compile_transcript, joined
from hmmdiv.kernels.gaussians import Gaussians, expand, gaussians_of
from hmmdiv.kernels.occupancy import Expectation, expect
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import PAUSE, SILENCE

Result = TypeVar("Result")


class Posteriors(NamedTuple):
    """The inputs and results of forward-backward on one batch."""

    batch: Batch
    frames: Float32Array
    gaussians: Gaussians
    expanded: FloatArray
    found: Expectation


def model_names(utterances: Sequence[Utterance]) -> list[str]:
    """Return the models that the utterances need: the sorted phones, silence and the pause."""
    pronunciations = {p for u in utterances for word in u.words for p in word.pronunciations}
    phones = {phone for pronunciation in pronunciations for phone in pronunciation.split()}
    return [*sorted(phones - {SILENCE, PAUSE}), SILENCE, PAUSE]


class TranscribedDataset:
    """A dataset with the network of each transcript, compiled once for any number of passes."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.names = model_names(dataset.utterances)
        numbers = {name: number for number, name in enumerate(self.names)}
        self.networks = [
            joined([compile_transcript(u.words, numbers).network for u in batch.utterances])
            for batch in dataset.batches
        ]

    def map(
        self,
        models: ModelSet,
        work: Callable[[Posteriors], Result],
        *,
        acoustic_scale: float = 1.0,
        backward: bool = True,
    ) -> Iterator[Result]:
        """Yield work(posteriors) for each batch. Without `backward`, only likelihoods are found.

        Transition counts are laid out as `chains_of(models, self.names)`.
        """
        chains = chains_of(models, self.names)
        gaussians = gaussians_of(*models.mixtures, np.float32)

        def find_and_work(batch: Batch, frames: Float32Array) -> Result:
            expanded = expand(gaussians, frames)
            networks = self.networks[batch.number]
            found = expect(
                networks, chains, gaussians, expanded, batch.first_frame, acoustic_scale, backward
            )
            return work(Posteriors(batch, frames, gaussians, expanded, found))

        return self.dataset.map(find_and_work)
