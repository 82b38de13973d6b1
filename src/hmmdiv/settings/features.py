"""Settings of the front end."""

from typing import Literal

from pydantic import Field

from hmmdiv.settings.section import Section

STATICS = 13


class FeatureSettings(Section):
    """How audio becomes frames."""

    convention: Literal["htk", "librosa"] = Field("htk", description="Whose MFCCs to compute.")
    sample_rate: int = Field(
        16000, ge=8000, le=48000, description="Recordings are resampled to this rate, in Hz."
    )
    exact_rate: bool = Field(
        False,
        description="Place `htk`'s filters by the true rate. HCopy rounds a rate that does not "
        "divide 10,000,000, so this changes nothing at 8 or 16 kHz.",
    )
    deltas: int = Field(
        2, ge=0, le=2, description="0: the 13 statics alone; 1: with deltas; 2: and accelerations."
    )
    trim_silence: bool = Field(
        True,
        description="Keep silence from moving results: drop frames over 0.15 s from speech, take "
        "the cepstral mean over speech, start `sil` from quiet frames, and leave a phone that "
        "learnt silence out of GADD. false: HTK's features and flat start.",
    )
    normalize: bool = Field(
        False, description="Give each speaker's features zero mean and unit variance."
    )
    warp: bool = Field(
        False, description="Normalise each speaker's vocal-tract length (VTLN), by likelihood."
    )
    splice: int = Field(
        0,
        ge=0,
        le=10,
        description="From `training.lda_at` on, join this many frames of statics on each side of "
        "a frame, and project them by LDA and MLLT. 0: never.",
    )
    lda_dimensions: int = Field(40, ge=1, le=100, description="The features that LDA keeps.")

    @property
    def stored(self) -> dict[str, str | int]:
        """The settings that decide a feature store. Recipes that agree in them share one."""
        stored = self.model_dump(include={"convention", "sample_rate", "trim_silence"})
        return stored | {"exact_rate": self.exact_rate and self._is_rounded_by_hcopy}

    @property
    def store_name(self) -> str:
        """The name of that store's file, without its extension."""
        rounded = "-rounded" if self._is_rounded_by_hcopy and not self.exact_rate else ""
        trimmed = "-trimmed" if self.trim_silence else ""
        return f"{self.convention}-{self.sample_rate}{rounded}{trimmed}"

    @property
    def _is_rounded_by_hcopy(self) -> bool:
        return self.convention == "htk" and 10**7 % self.sample_rate > 0

    @property
    def stored_dimensions(self) -> int:
        """How many features a frame has before any projection."""
        return STATICS * (1 + self.deltas)
