"""Adaptation that is imported only if some model set needs it, so that plain jobs start fast."""

from functools import cached_property
from typing import TYPE_CHECKING

from hmmdiv.inference.dataset import Dataset
from hmmdiv.model.model_set import ModelSet

if TYPE_CHECKING:
    from hmmdiv.adaptation.speakers import Adapter


class AdaptingDataset:
    """A dataset of stored features, adapted in turn to model sets that may or may not need it."""

    def __init__(self, stored: Dataset, *, transcripts: bool = False) -> None:
        self._stored, self._transcripts = stored, transcripts

    @cached_property
    def adapter(self) -> "Adapter":
        """The adapter, which is imported and made on first use."""
        from hmmdiv.adaptation.speakers import Adapter

        return Adapter(self._stored, transcripts=self._transcripts)

    def adapted_to(self, models: ModelSet) -> Dataset:
        """Return the dataset with the features that the models expect."""
        return self.adapter.adapted_to(models) if models.needs_adapting else self._stored
