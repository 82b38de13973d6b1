"""Model sets whose names follow another toolkit's habits."""

import re

from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.divergence import MIN_EXAMPLES

# Kaldi's recipes have SIL, SPN and NSN, and a variant of each for every position in a word.
_NON_SPEECH = re.compile(r"(?i:sil|sp|spn|nsn)(_[BEIS])?")


class ForeignModelSet(ModelSet):
    """Models that hmmdiv did not name."""

    def measured(self, min_examples: int = MIN_EXAMPLES) -> ModelSet:
        """The models of speech, however silence and noise are spelt."""
        kept = super().measured(min_examples)
        return kept.select(name for name in kept if not _NON_SPEECH.fullmatch(name))
