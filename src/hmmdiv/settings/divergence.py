"""Settings of the distance between models."""

from typing import Literal

from pydantic import Field

from hmmdiv.settings.section import Section

Method = Literal["bound", "matched", "variational", "sampled"]

MIN_EXAMPLES = 10


class DivergenceSettings(Section):
    """What is measured after each iteration."""

    methods: list[Method] = Field(
        ["bound", "variational"],
        description="State divergences to compute ADD with. `bound` is always computed.",
    )
    min_examples: int = Field(
        MIN_EXAMPLES, ge=1, description="Phones with fewer training examples are left out of GADD."
    )
    held_out: bool = Field(
        True,
        description="Also measure `held_out_separability`, with models trained again without some "
        "of the training speakers.",
    )
