"""Settings of the figures and the report."""

from typing import Literal

from pydantic import Field

from hmmdiv.settings.section import Section


class ReportSettings(Section):
    """How results are drawn."""

    formats: list[Literal["png", "pdf", "svg"]] = Field(
        ["png"], description="File formats of the figures. PNG is always written."
    )
    phone_order: Literal["phonetic", "clustered"] = Field(
        "phonetic",
        description="Order the phones of a matrix by manner of articulation, or as the leaves of "
        "the group's dendrogram.",
    )
