"""Settings of one way to build and test models."""

from itertools import pairwise
from typing import Annotated, Literal

from pydantic import Field, field_validator

from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.section import Section

MAX_ITERATIONS = 99


class ModelSettings(Section):
    """The shape of each phone's HMM."""

    states: int = Field(3, ge=1, le=12, description="Emitting states a phone.")
    skips: bool = Field(False, description="Let a path jump over one state.")
    chain: int = Field(
        1,
        ge=1,
        le=6,
        description="Tied copies of each state in a row, for negative-binomial durations.",
    )


class TrainingSettings(Section):
    """The schedule of EM."""

    mixtures: list[Annotated[int, Field(ge=1, le=256)]] = Field(
        [1] * 4 + [2] * 4 + [4] * 4 + [8] * 4,
        min_length=1,
        max_length=MAX_ITERATIONS,
        description="Gaussians a state, one entry an iteration.",
    )
    variance_floor: float = Field(
        0.01, gt=0, le=1, description="The least variance, as a share of the global variance."
    )
    pauses_from: int = Field(
        3, ge=1, description="The first iteration that allows a pause between words."
    )

    @field_validator("mixtures")
    @classmethod
    def _never_falls(cls, mixtures: list[int]) -> list[int]:
        if any(later < earlier for earlier, later in pairwise(mixtures)):
            raise ValueError("mixtures only grow. Put the entries in rising order")
        return mixtures

    @property
    def iterations(self) -> int:
        """How many models training leaves."""
        return len(self.mixtures)


class RecognitionSettings(Section):
    """The phone loop."""

    bigram: Literal["group", "shared", "none"] = Field(
        "group",
        description="Estimate the bigram from the group's training transcripts, from those of "
        "all groups, or make all phones equally likely.",
    )
    bigram_weight: float = Field(12, ge=0, le=1000, description="Scales the bigram's logarithm.")
    insertion_penalty: float = Field(
        -5, ge=-1000, le=1000, description="Added to the natural log score for each phone."
    )


class RecipeSections(Section):
    """The five sections that a recipe may override."""

    features: FeatureSettings = Field(default_factory=FeatureSettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    training: TrainingSettings = Field(default_factory=TrainingSettings)
    recognition: RecognitionSettings = Field(default_factory=RecognitionSettings)
    divergence: DivergenceSettings = Field(default_factory=DivergenceSettings)


class Recipe(RecipeSections):
    """A named set of the five sections."""

    name: str = Field(min_length=1, description="The recipe's name in tables and figures.")
