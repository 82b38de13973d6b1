"""Adaptation that costs a plain recipe nothing, not even its imports."""

from functools import cached_property
from typing import TYPE_CHECKING

from hmmdiv.inference.dataset import Dataset
from hmmdiv.model.model_set import ModelSet

if TYPE_CHECKING:
    from hmmdiv.adaptation.speakers import Adapter


class AdaptingDataset:
    """Speech over stored features, for a series of model sets that may or may not adapt."""

    def __init__(self, stored: Dataset, *, transcripts: bool = False) -> None:
        self._stored, self._transcripts = stored, transcripts

    @cached_property
    def adapter(self) -> "Adapter":
        """Made when first needed."""
        from hmmdiv.adaptation.speakers import Adapter

        return Adapter(self._stored, transcripts=self._transcripts)

    def adapted_to(self, models: ModelSet) -> Dataset:
        """The frames that the models expect."""
        return self.adapter.adapted_to(models) if models.needs_adapting else self._stored
