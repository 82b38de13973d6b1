"""Model sets whose names follow another toolkit's habits."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from hmmdiv.model.model_set import ModelSet, Topology
from hmmdiv.settings.divergence import MIN_EXAMPLES

# Kaldi's recipes have SIL, SPN, NSN and tags in brackets, Julius has silB and silE, HTS has pau,
# TIMIT has h#, and HTK's networks have !ENTER and !EXIT. HTK writes a context as left-phone+right.
_NON_SPEECH = re.compile(
    r"(?:[^-]+-)?"
    r"(?i:!?sil|sil[be]|silence|sp|spn|nsn|pau|h#|noise|laughter|garbage|oov|!enter|!exit"
    r"|<.+>|\[.+\]|\+.+\+)"
    r"(?:\+.+)?"
)
_POSITION = re.compile(r"(?<=.)_[BEIS]$")
"""Kaldi's mark of a phone at the beginning or end of a word, inside one, or on its own."""


@dataclass(frozen=True, eq=False, repr=False)
class ForeignModelSet(ModelSet):
    """Models that hmmdiv did not name."""

    silences: frozenset[str] = frozenset()
    """The models that the toolkit's own files declare to be silence or noise."""
    untrained: frozenset[str] = frozenset()
    """The models whose transitions are still those that training started from."""

    def is_speech(self, name: str) -> bool:
        """Whether a model is a phone, however silence and noise are spelt."""
        return name not in self.silences and not _NON_SPEECH.fullmatch(_POSITION.sub("", name))

    def measured(self, min_examples: int = MIN_EXAMPLES) -> ModelSet:
        """The models of speech, with one model for all the variants of a phone."""
        speech = {name: chain for name, chain in self.topologies.items() if self.is_speech(name)}
        return replace(self, topologies=speech)._variants_joined()

    def _variants_joined(self) -> Self:
        """Join models that share every state, and differ in name by word position or stress."""
        variants = defaultdict(list)
        for name, topology in self.topologies.items():
            variants[_without_stress(name), *topology.states.tolist()].append(name)
        phones = [(_shared_name(names), names) for names in variants.values()]
        uses = Counter(phone for phone, _ in phones)
        joined = {p if uses[p] == 1 else names[0]: self._mean_chain(names) for p, names in phones}
        return replace(self, topologies=joined)

    def _mean_chain(self, names: list[str]) -> Topology:
        # A model file holds no counts to weigh the variants by.
        trained = [name for name in names if name not in self.untrained] or names
        states, starts, matrices = zip(*(self.topologies[name] for name in trained), strict=True)
        return Topology(states[0], np.mean(starts, axis=0), np.mean(matrices, axis=0))


def _without_stress(name: str) -> str:
    return _POSITION.sub("", name).rstrip("0123456789") or _POSITION.sub("", name)


def _shared_name(names: list[str]) -> str:
    if len(names) == 1:
        return names[0]
    phones = {_POSITION.sub("", name) for name in names}
    return phones.pop() if len(phones) == 1 else _without_stress(names[0])
