"""The models of all phones, over one array of tied states."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from hmmdiv.arrays import Float64Array, IntArray
from hmmdiv.errors import InputError
from hmmdiv.model.hmm import Hmm, closed_chain
from hmmdiv.model.learnt_silence import phones_like_silence
from hmmdiv.model.mixtures import Mixtures, concatenate_mixtures
from hmmdiv.settings.divergence import MIN_EXAMPLES
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.symbols import NON_SPEECH, SILENCE


class Topology(NamedTuple):
    """One model's Markov chain, and the index of each state's mixture. Equal indices are tied."""

    states: IntArray  # (S,)
    start: Float64Array  # (S,)
    transitions: Float64Array  # (S, S)

    def closed_chain(self) -> Float64Array:
        """The start, the transitions and the exits as one matrix."""
        return closed_chain(self.start, self.transitions)


class Bigram(NamedTuple):
    """Natural-log probabilities of each phone (column) after each phone (row).

    The extra last row is the start of an utterance, and the extra last column its end.
    """

    phones: Sequence[str]
    log_probabilities: Float64Array  # (P + 1, P + 1)


class SearchWeights(NamedTuple):
    """What recognition scales the bigram's logarithm by, and adds to the score for each phone."""

    bigram_weight: float
    insertion_penalty: float


class FrontEnd(NamedTuple):
    """What training learnt about turning any speaker's stored features into the models' own."""

    warp_reference: Mixtures | None = None
    """One mixture of all speech. A speaker's warp is the one that it finds most likely."""
    projection: Float64Array | None = None
    """LDA and MLLT: spliced statics times this are the features."""
    target: "ModelSet | None" = None
    """The models whose likelihood a speaker's fMLLR transform maximises."""
    first_pass: Mixtures | None = None
    """The target's Gaussians as they lie among frames that have no such transform yet."""


@dataclass(frozen=True, eq=False, repr=False)
class ModelSet(Mapping[str, Hmm]):
    """A mapping from name to `Hmm`. Sets from other toolkits lack the optional parts."""

    mixtures: Mixtures
    topologies: Mapping[str, Topology]
    variance_floor: Float64Array | None = None
    features: FeatureSettings | None = None
    bigram: Bigram | None = None
    phone_counts: Mapping[str, int] | None = None
    """How often each phone occurs in the training transcripts."""
    lexicon: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The pronunciations of the training transcripts' words."""
    front_end: FrontEnd = field(default_factory=FrontEnd)
    search: SearchWeights | None = None
    """The weights that go with `bigram`. Files of format 1 have none."""

    @classmethod
    def of(cls, models: Mapping[str, Hmm]) -> "ModelSet":
        """The given models as a set. No state is tied unless they are a set already."""
        if isinstance(models, ModelSet):
            return models
        if not (isinstance(models, Mapping) and all(isinstance(m, Hmm) for m in models.values())):
            raise InputError(
                "Models must be Hmm objects, by name. load_models(path) gives such a mapping, and "
                'models["AA"] one model of it.'
            )
        if len({hmm.dimensions for hmm in models.values()}) != 1:
            raise InputError("Give at least one model, and all with the same number of features.")
        topologies, first = {}, 0
        for name, hmm in models.items():
            topologies[name] = Topology(first + np.arange(hmm.states), hmm.start, hmm.transitions)
            first += hmm.states
        return cls(concatenate_mixtures([hmm.mixtures for hmm in models.values()]), topologies)

    def select(self, names: Iterable[str]) -> "ModelSet":
        """The set of the named models alone, in the order given."""
        try:
            return replace(self, topologies={name: self.topologies[name] for name in names})
        except KeyError as missing:
            raise InputError(
                f"There is no model {missing}. Choose from {' '.join(self)}."
            ) from None

    def measured(self, min_examples: int = MIN_EXAMPLES) -> "ModelSet":
        """The models in the workflow's GADD: no silence, and no phone that is rare or failed."""
        counts, left_out = self.phone_counts, {*NON_SPEECH, *self.learnt_silence()}
        return self.select(
            name
            for name in self
            if name not in left_out and (counts is None or counts.get(name, 0) >= min_examples)
        )

    def learnt_silence(self) -> list[str]:
        """The phones whose models describe silence. Only sets that trim silence are examined."""
        if not (self.features and self.features.trim_silence and SILENCE in self):
            return []
        phones = {
            name: (topology.states, self[name].expected_visits())
            for name, topology in self.topologies.items()
            if name not in NON_SPEECH
        }
        return phones_like_silence(self.mixtures, phones, self.topologies[SILENCE].states)

    @property
    def needs_adapting(self) -> bool:
        """Whether stored features must pass through `adaptation.speakers.adapted` first."""
        learnt = any(part is not None for part in self.front_end)
        return learnt or (self.features is not None and self.features.normalize)

    def shares_space_with(self, other: "ModelSet") -> bool:
        """Whether a feature means the same in both sets, so far as their files tell.

        Warps and fMLLR move speakers within a space. Normalising and projecting make a new one.
        """
        spaces = []
        for models in (self, other):
            features, projection = models.features, models.front_end.projection
            matrix = None if projection is None else projection.tobytes()
            spaces.append(
                (models.mixtures.means.shape[2], matrix, bool(features and features.normalize))
            )
        known = [f.store_name for f in (self.features, other.features) if f]
        return spaces[0] == spaces[1] and len(set(known)) < 2

    def __getitem__(self, name: str) -> Hmm:
        states, start, transitions = self.topologies[name]
        return Hmm(start, transitions, *self.mixtures.take(states))

    def __contains__(self, name: object) -> bool:
        return name in self.topologies

    def __iter__(self) -> Iterator[str]:
        return iter(self.topologies)

    def __len__(self) -> int:
        return len(self.topologies)

    def __repr__(self) -> str:
        return f"<ModelSet: {' '.join(self)}>"
