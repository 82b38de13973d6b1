"""Settings that decide the manifest: which utterances, in which group and split."""

from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from hmmdiv.settings.section import Section

# Each is a module of hmmdiv.corpus.readers.
Format = Literal["folder", "kaldi", "speechocean762", "synthetic", "table", "timit"]


def _as_list(given: Any) -> Any:
    return [given] if isinstance(given, str | int | float) else given


OneOrMore = Annotated[
    list[str], BeforeValidator(_as_list, json_schema_input_type=str | float | list[str | float])
]
PhoneMap = str | dict[str, str | None]


class SyntheticSettings(Section):
    """The size of the demo's corpus."""

    ages: list[Annotated[int, Field(ge=3, le=90)]] = Field(
        [*range(5, 19), 30], min_length=1, max_length=88, description="Ages to synthesise."
    )
    speakers: int = Field(8, ge=2, le=1000, description="Speakers of each age.")
    utterances: int = Field(10, ge=1, le=1000, description="Utterances of each speaker.")


class CorpusSettings(Section):
    """Where the recordings and transcripts are."""

    format: Format = Field(description="How the corpus is laid out.")
    path: str | None = Field(None, description="The corpus's folder, or its table.")
    audio: str | None = Field(
        None, description="The folder that relative audio paths start at, if not the usual one."
    )
    channel: int | None = Field(
        None, ge=1, description="The channel to use, counted from 1. Otherwise all are mixed down."
    )
    tier: str | None = Field(
        None,
        description="The TextGrid or ELAN tier, or the CHAT speaker, that holds the utterances. "
        "By default, the only one or else the child's, `CHI`.",
    )
    speaker_from: Literal["folder", "file", "participant"] = Field(
        "folder",
        description="What names the speaker in a `folder` corpus: the folder, the recording's "
        "file name, or the participant's name in a CHAT or ELAN file.",
    )
    speakers: OneOrMore = Field(
        [], description="Tables with a row a speaker, whose columns are added to the corpus's."
    )
    columns: dict[str, str] = Field(
        {}, description="Your tables' own names for columns, as in `{audio: path}`."
    )
    include: dict[str, OneOrMore] = Field(
        {}, description="Keep only rows with one of these values in each column; `*` is a wildcard."
    )
    exclude: dict[str, OneOrMore] = Field(
        {}, description="Leave out rows with any of these values; `*` is a wildcard."
    )
    transcripts: Literal["words", "phones"] | None = Field(
        None,
        description="What the transcripts are. By default, phones if the corpus has them and no "
        "lexicon is given, and otherwise words.",
    )
    lexicon: OneOrMore = Field(
        [],
        description="Pronunciations, where transcripts are words: one file or several. "
        "`cmudict`, the default, names the CMU Pronouncing Dictionary.",
    )
    language: str | None = Field(
        None,
        description="The language in which numerals are read, as a code such as `de`. By default, "
        "English if the lexicon is in ARPAbet.",
    )
    phone_map: PhoneMap | None = Field(
        None, description="Folds phones before training: a file of two columns, or a mapping."
    )
    scoring_map: PhoneMap | None = Field(
        None, description="Folds phones for scoring alone: a file of two columns, or a mapping."
    )
    max_skipped: float = Field(
        0.05, ge=0, le=1, description="Stop if more than this share of a group is unusable."
    )
    synthetic: SyntheticSettings = Field(default_factory=SyntheticSettings)


class SelectionSettings(Section):
    """The top-level settings that the manifest depends on."""

    corpus: CorpusSettings
    group_by: OneOrMore = Field(
        ["age"],
        description="The column that groups speakers, or several. With `[]`, or by default in a "
        "corpus with no ages, there is one group, `all`.",
    )
    groups: OneOrMore | None = Field(
        None,
        description="Ages (`6`), ranges (`8-10`, `18+`, `2;0-2;5`) or column values. With several "
        "columns, one of each, joined by `/`.",
    )
    test_only: OneOrMore = Field(
        [],
        description="Groups that train no models. Every other group's models are tested on them, "
        "as by `diagnostics.cross_groups`, which this turns on.",
    )
    split: Literal["given", "new", "utterances"] = Field(
        "given",
        description="Use the corpus's train/test split if it has one, or draw a new one by "
        "speaker. `utterances` puts the same speakers on both sides, and labels the results so.",
    )
    folds: int | None = Field(
        None, ge=2, le=50, description="Cross-validate by speaker, in place of one split."
    )
    equalize: Literal["speech", "speakers"] | None = Field(
        None, description="Cut every group's training data to that of the smallest."
    )
    seed: int = Field(0, ge=0, description="Seeds every random choice.")
