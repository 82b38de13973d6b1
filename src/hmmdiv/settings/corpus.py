"""Settings that decide the manifest: which utterances, in which group and split."""

from typing import Literal

from pydantic import Field

from hmmdiv.settings.section import Section


class CorpusSettings(Section):
    """Where the recordings and transcripts are."""

    format: Literal["speechocean762", "synthetic", "table"] = Field(
        description="How the corpus is laid out."
    )
    path: str | None = Field(None, description="The corpus's folder, or its table.")
    lexicon: str | None = Field(None, description="Pronunciations, where transcripts are words.")


class SelectionSettings(Section):
    """The top-level settings that the manifest depends on."""

    corpus: CorpusSettings
    group_by: str = Field("age", description="The column that groups speakers.")
    groups: list[str] | None = Field(None, description="Ages, ranges of ages or column values.")
    folds: int | None = Field(
        None, ge=2, le=50, description="Cross-validate by speaker, in place of one split."
    )
    seed: int = Field(0, ge=0, description="Seeds every random choice.")
