"""Settings of one way to build and test models."""

from itertools import pairwise
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from hmmdiv.settings.corpus import PhoneMap
from hmmdiv.settings.divergence import DivergenceSettings
from hmmdiv.settings.features import STATICS, FeatureSettings
from hmmdiv.settings.section import Section

MAX_ITERATIONS = 99
MOST_WEIGHT = 1000
USUAL_WEIGHTS = {"bigram_weight": 12.0, "insertion_penalty": -5.0}
"""These suit the default features. Tuning starts from them."""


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
    speaker_share: float = Field(
        1,
        gt=0,
        le=1,
        description="Train on this share of each group's training speakers, rounded up. A smaller "
        "share's speakers are among a larger one's.",
    )
    variance_floor: float = Field(
        0.01, gt=0, le=1, description="The least variance, as a share of the global variance."
    )
    pauses_from: int = Field(
        3, ge=1, description="The first iteration that allows a pause between words."
    )
    lda_at: int = Field(
        5, ge=2, description="The first iteration on projected frames, if `features.splice` is set."
    )
    fmllr_at: list[Annotated[int, Field(ge=2)]] = Field(
        [],
        max_length=MAX_ITERATIONS,
        description="The iterations that begin by estimating each speaker's fMLLR transform.",
    )
    pooled_iterations: int = Field(
        0,
        ge=0,
        description="How many of the first iterations train on all groups' training speakers. "
        "Later ones adapt those models to each group by MAP.",
    )
    prior_frames: float = Field(
        20,
        gt=0,
        le=1e6,
        description="How many of a group's frames each pooled Gaussian is worth in MAP.",
    )
    mmi_iterations: int = Field(
        0, ge=0, description="Discriminative iterations after those of `mixtures`."
    )
    mmi_scale: float = Field(
        0.06, gt=0, le=1, description="Scales acoustic log-likelihoods against the bigram in MMI."
    )
    mmi_boost: float = Field(
        0.5,
        ge=0,
        le=5,
        description="What a rival path gains in MMI for a frame in a wrong phone. 0: plain MMI.",
    )

    @field_validator("mixtures")
    @classmethod
    def _never_falls(cls, mixtures: list[int]) -> list[int]:
        if any(later < earlier for earlier, later in pairwise(mixtures)):
            raise ValueError("mixtures only grow. Put the entries in rising order")
        return mixtures

    @model_validator(mode="after")
    def _steps_are_in_the_schedule(self) -> Self:
        last, pooled = self.iterations, self.pooled_iterations
        if last > MAX_ITERATIONS:
            raise ValueError(f"there are {last} iterations. Keep to {MAX_ITERATIONS} in all")
        if max([pooled, *self.fmllr_at]) > last:
            raise ValueError(
                f"fmllr_at or pooled_iterations is past the last iteration, {last}. "
                "Lower it, or add iterations"
            )
        if 0 < pooled < len(self.mixtures) and self.mixtures[pooled - 1] < self.mixtures[-1]:
            raise ValueError(
                "MAP cannot add Gaussians to the pooled models. Raise pooled_iterations to "
                f"{self.mixtures.index(self.mixtures[-1]) + 1} or more"
            )
        return self

    @property
    def iterations(self) -> int:
        """How many models training leaves."""
        return len(self.mixtures) + self.mmi_iterations


class RecognitionSettings(Section):
    """The phone loop, and how its hypotheses are scored."""

    bigram: Literal["group", "shared", "none"] = Field(
        "group",
        description="Estimate the bigram from the group's training transcripts, from those of "
        "all groups, or make all phones equally likely.",
    )
    bigram_weight: Annotated[float, Field(ge=0, le=MOST_WEIGHT)] | None = Field(
        None,
        description="Scales the bigram's logarithm. Unless given, it is chosen on held-out "
        "training speakers.",
    )
    insertion_penalty: Annotated[float, Field(ge=-MOST_WEIGHT, le=MOST_WEIGHT)] | None = Field(
        None,
        description="Added to the natural log score for each phone. Unless given, it is chosen "
        "on held-out training speakers.",
    )
    tune: bool | None = Field(
        None,
        description="`true` chooses both even if they are given, and searches from the given "
        "values. `false` chooses neither, and takes 12 and -5 for any that is not given.",
    )
    pronunciations: Literal["any", "first"] = Field(
        "any",
        description="Which of a word's listed pronunciations scoring takes as right.",
    )

    @property
    def weights(self) -> tuple[float, ...]:
        """The bigram weight and penalty before any tuning: as given, or else the usual ones."""
        return tuple((USUAL_WEIGHTS | self.model_dump(exclude_none=True))[k] for k in USUAL_WEIGHTS)

    @property
    def tuned(self) -> list[str]:
        """The names of the weights that are to be chosen on held-out speech."""
        # With no bigram, the weight only adds to the penalty, so one of the two is enough.
        names = [
            name
            for name in USUAL_WEIGHTS
            if (getattr(self, name) is None if self.tune is None else self.tune)
        ]
        return names[-1:] if self.bigram == "none" else names


class RecipeSections(Section):
    """The five sections that a recipe may override."""

    features: FeatureSettings = Field(default_factory=FeatureSettings)
    model: ModelSettings = Field(default_factory=ModelSettings)
    training: TrainingSettings = Field(default_factory=TrainingSettings)
    recognition: RecognitionSettings = Field(default_factory=RecognitionSettings)
    divergence: DivergenceSettings = Field(default_factory=DivergenceSettings)

    @model_validator(mode="after")
    def _projection_comes_first(self) -> Self:
        features, training = self.features, self.training
        if not features.splice:
            return self
        spliced = STATICS * (2 * features.splice + 1)
        if features.lda_dimensions > spliced:
            raise ValueError(
                f"features.splice gives {spliced} features, and LDA cannot add any. "
                "Lower features.lda_dimensions, or raise features.splice"
            )
        pooled = training.pooled_iterations or training.iterations
        latest = min(len(training.mixtures), pooled, *training.fmllr_at)
        if training.lda_at > latest:
            raise ValueError(
                f"LDA must come before fMLLR, MAP and MMI, by iteration {latest}. "
                "Lower training.lda_at, or put those later"
            )
        return self

    @property
    def holds_out(self) -> bool:
        """Whether anything needs models that are trained without some training speakers."""
        return self.divergence.held_out or bool(self.recognition.tuned)

    @property
    def pools_groups(self) -> bool:
        """Whether training begins with all groups together. Warps need one reference for all."""
        return self.features.warp or self.training.pooled_iterations > 0


class Recipe(RecipeSections):
    """A named set of the five sections."""

    name: str = Field(min_length=1, description="The recipe's name in tables and figures.")
    phone_map: PhoneMap | None = Field(
        None,
        description="Merges phones for this recipe's models: a file of two columns, or a mapping. "
        "Every recipe of the study is then scored on the merged classes.",
    )
