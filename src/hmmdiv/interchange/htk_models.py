"""Reading HTK's text model files (HTK Book, "The HMM Definition Language")."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.interchange import limits
from hmmdiv.interchange.foreign import ForeignModelSet
from hmmdiv.interchange.htk_names import NAME, unquoted
from hmmdiv.interchange.scanner import Scanner
from hmmdiv.model.hmm import ROUNDING
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import Topology

Part = TypeVar("Part")

_PARAMETER_KIND = re.compile(
    r"<((?:WAVEFORM|LPC|LPREFC|LPCEPSTRA|LPDELCEP|IREFC|MFCC|FBANK|MELSPEC|USER|PLP)(?:_\w)*)>"
)
_UNSUPPORTED = {
    token: feature
    for feature, tokens in {
        "full covariances": "<FULLC> <INVCOVAR> <LLTC> <LLTCOVAR> ~I ~C",
        "inverse variances": "<INVDIAGC>",
        "transforms": "<XFORMC> <XFORM> <INPUTXFORM> <PARENTXFORM> <PROJSIZE> ~X ~J ~A ~F ~G ~Y",
        "duration models": "<POISSOND> <GAMMAD> <RELD> <GEND> <DURATION> ~D",
        "stream weights": "<SWEIGHTS> ~W",
        "tied-mixture states": "<TMIX>",
        "discrete states": "<DPROB> <DISCRETE>",
        "regression classes": "<RCLASS> ~R ~B",
    }.items()
    for token in tokens.split()
}


@dataclass(frozen=True, eq=False, repr=False)
class HtkModelSet(ForeignModelSet):
    """Models from HTK, whose file says of their features only the parameter kind."""

    parameter_kind: str | None = None


class _Gaussian(NamedTuple):
    mean: Float64Array
    variance: Float64Array


class _State(NamedTuple):
    size: int
    components: dict[int, tuple[float, _Gaussian]]


def parse_htk_models(path: Path, content: bytes) -> HtkModelSet:
    """The models in a file's content. States that share a ~s macro are tied."""
    models = _Parser(path, content).read()
    limits.require_valid(path, models)
    return models


class _Parser(Scanner):
    """A method for each rule of the definition language."""

    def __init__(self, path: Path, content: bytes) -> None:
        super().__init__(path, content)
        self.macros: dict[tuple[str, str], Any] = {}
        self.states: list[_State] = []
        self.features: int | None = None
        self.kind: str | None = None

    def read(self) -> HtkModelSet:
        rules: dict[str, Callable[[], object]] = {
            "~H": self.model,
            "~S": self.state,
            "~M": self.gaussian,
            "~U": self.mean,
            "~V": self.variance,
            "~T": self.transitions,
        }
        while token := self.peek():
            if self.accept("~o"):
                self.options()
            elif token == "<BEGINHMM>":  # A file of one model may leave its name to the file's.
                self.define("~H", self.path.stem, self.model)
            elif token in rules:
                self.define(self.take(), self.name(), rules[token])
            else:
                raise self.unexpected("a macro such as ~h")
        topologies = {name: part for (kind, name), part in self.macros.items() if kind == "~H"}
        if not topologies:
            raise InputError(f"{self.path} defines no model (~h). Give the file that does.")
        return HtkModelSet(
            self.pool(),
            topologies,
            variance_floor=self.macros.get(("~V", "varFloor1")),
            parameter_kind=self.kind,
        )

    def unexpected(self, wanted: str) -> InputError:
        token = self.peek()
        if token not in _UNSUPPORTED:
            return super().unexpected(wanted)
        self.take()
        return self.refusal(f"{_UNSUPPORTED[token]} ({token.lower() if '~' in token else token})")

    def refusal(self, feature: str) -> InputError:
        return self.error(
            f"hmmdiv cannot represent {feature}. Give models with one stream of diagonal "
            "Gaussian mixtures and nothing else."
        )

    def name(self) -> str:
        return unquoted(self.match(NAME, "a name"))

    def define(self, kind: str, name: str, rule: Callable[[], object]) -> None:
        if (kind, name) in self.macros:
            raise self.error(f'{kind.lower()} "{name}" is defined twice. Remove one of them.')
        self.macros[kind, name] = rule()

    def shared(self, kind: str, rule: Callable[[], Part]) -> Part:
        """A part that is either spelt out here or the name of an earlier macro."""
        if not self.accept(kind):
            return rule()
        name = self.name()
        if (kind, name) not in self.macros:
            raise self.error(
                f'{kind.lower()} "{name}" is not defined above. If another file defines it, '
                "join the two: cat macros hmmdefs > all.mmf"
            )
        return self.macros[kind, name]

    def options(self) -> None:
        while True:
            if kind := _PARAMETER_KIND.fullmatch(self.peek()):
                self.take()
                self.kind = kind[1]
            elif self.accept("<VECSIZE>"):
                self.require_features(self.integer(1, limits.MAX_FEATURES))
            elif self.accept("<STREAMINFO>"):
                if len(self.numbers()) > 2:
                    raise self.refusal("several streams (<STREAMINFO>)")
            elif self.accept("<HMMSETID>"):
                self.name()
            elif not (self.accept("<DIAGC>") or self.accept("<NULLD>")):
                return

    def model(self) -> Topology:
        self.expect("<BEGINHMM>")
        self.options()
        self.expect("<NUMSTATES>")
        size = self.integer(3, limits.MAX_STATES + 2)
        self.options()
        states = {}
        while self.accept("<STATE>"):
            number = self.integer(2, size - 1)
            if number in states:
                raise self.error(f"state {number} is defined twice. Remove one of them.")
            states[number] = self.shared("~S", self.state)
        if len(states) < size - 2:
            raise self.unexpected(f"{size - 2} states")
        matrix = self.shared("~T", self.transitions)
        if len(matrix) != size:
            raise self.error(f"the model has {size} states, but its <TRANSP> has {len(matrix)}.")
        self.expect("<ENDHMM>")
        indices = np.array([states[number] for number in sorted(states)])
        return Topology(indices, matrix[0, 1:-1], matrix[1:-1, 1:-1])

    def state(self) -> int:
        """Add a state to the pool, and give its index there."""
        size = self.integer(1, limits.MAX_COMPONENTS) if self.accept("<NUMMIXES>") else 1
        if self.accept("<STREAM>"):
            self.integer(1, 1)
        components = {}
        # HTK leaves out a component whose weight has fallen to nothing.
        while self.accept("<MIXTURE>"):
            number, weight = self.numbers(2)
            components[self.whole(number, 1, size) - 1] = weight, self.shared("~M", self.gaussian)
        self.states.append(_State(size, components or {0: (1, self.shared("~M", self.gaussian))}))
        return len(self.states) - 1

    def gaussian(self) -> _Gaussian:
        gaussian = _Gaussian(self.shared("~U", self.mean), self.shared("~V", self.variance))
        if self.accept("<GCONST>"):
            self.numbers(1)
        return gaussian

    def mean(self) -> Float64Array:
        return self.vector("<MEAN>")

    def variance(self) -> Float64Array:
        return self.vector("<VARIANCE>")

    def vector(self, tag: str) -> Float64Array:
        size, values = self.sized(tag, limits.MAX_FEATURES, axes=1)
        self.require_features(size)
        return values

    def transitions(self) -> Float64Array:
        size, values = self.sized("<TRANSP>", limits.MAX_STATES + 2, axes=2)
        matrix = values.reshape(size, size)
        if matrix.min() < 0 or matrix.max() > 1 + limits.SUM_TOLERANCE or matrix[:, 0].any():
            raise self.error("<TRANSP> must hold probabilities, and none may lead to state 1.")
        # What a row such as .33 .33 .33 lacks would otherwise become a way out of the model.
        matrix[:-1] = limits.rescaled(matrix[:-1])
        if (abs(matrix[:-1].sum(axis=1) - 1) > ROUNDING).any():
            raise self.error("each row of <TRANSP> but the last must add up to 1.")
        return matrix

    def sized(self, tag: str, most: int, *, axes: int) -> tuple[int, Float64Array]:
        """A tag, a size, and the numbers of a vector or square matrix of that size."""
        self.expect(tag)
        values = self.numbers()
        size = self.whole(values[0] if len(values) else 0, 1, most)
        if len(values) - 1 != size**axes:
            raise self.error(f"{tag} {size} needs {size**axes} numbers, but has {len(values) - 1}.")
        return size, values[1:]

    def require_features(self, features: int) -> None:
        if self.features not in (None, features):
            raise self.error(f"this has {features} features, but the rest has {self.features}.")
        self.features = features

    def pool(self) -> Mixtures:
        shape = (len(self.states), max(state.size for state in self.states), self.features or 0)
        limits.require_room(self.path, *shape)
        pool = Mixtures(np.zeros(shape[:2]), np.zeros(shape), np.ones(shape))
        for row, state in enumerate(self.states):
            for column, (weight, gaussian) in state.components.items():
                pool.weights[row, column] = weight
                pool.means[row, column], pool.variances[row, column] = gaussian
        return pool._replace(weights=limits.rescaled(pool.weights))
