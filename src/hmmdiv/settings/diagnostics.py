"""Settings of the optional analyses of the final models."""

from pydantic import Field

from hmmdiv.settings.section import Section


class DiagnosticsSettings(Section):
    """Further analyses of each recipe's final models. [diagnostics.md](diagnostics.md) has more."""

    cross_groups: bool = Field(
        False,
        description="Score every group's models on every group's test speakers, and measure the "
        "ADD between the groups' models of the same phone.",
    )
    durations: bool = Field(
        False,
        description="Set each model's exact durations and expected visits against those of "
        "aligned test speech.",
    )
    dependence: bool = Field(
        False,
        description="Measure how frames depend on each other, in test speech and in the models.",
    )
    stop_on_wrong_transcripts: bool = Field(
        True,
        description="Stop if most of a group's training or test recordings do not fit their "
        "transcripts. `false` goes on, and still lists them. See [alignment.md](alignment.md).",
    )
