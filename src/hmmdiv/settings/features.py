"""Settings of the front end."""

from typing import Literal

from pydantic import Field

from hmmdiv.settings.section import Section


class FeatureSettings(Section):
    """How audio becomes frames."""

    convention: Literal["htk", "librosa"] = Field("htk", description="Whose MFCCs to compute.")
    sample_rate: int = Field(
        16000, ge=8000, le=48000, description="Recordings are resampled to this rate, in Hz."
    )
    deltas: int = Field(
        2, ge=0, le=2, description="0: the 13 statics alone; 1: with deltas; 2: and accelerations."
    )
