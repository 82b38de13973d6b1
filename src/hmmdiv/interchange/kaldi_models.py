"""Reading Kaldi's monophone models in text form: a TransitionModel, then an AmDiagGmm."""

from pathlib import Path

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_lines
from hmmdiv.interchange import limits
from hmmdiv.interchange.foreign import ForeignModelSet
from hmmdiv.interchange.scanner import Scanner
from hmmdiv.model.mixtures import Mixtures, concatenate_mixtures
from hmmdiv.model.model_set import ModelSet, Topology

_MAX_ID = 2**31 - 1
_PRINTING_ERROR = 1e-5

Destinations = list[list[tuple[int, float]]]
"""Where each emitting state's transitions lead, and their probabilities before training.

One past the last state is the exit.
"""


def parse_kaldi_models(path: Path, content: bytes, phones: Path) -> ModelSet:
    """The models in a file's content, named by `phones`. States that share a pdf are tied."""
    parser = _Parser(path, content)
    topologies, untrained = parser.transition_model()
    mixtures = parser.pdfs()
    if max(topology.states.max() for topology in topologies.values()) >= len(mixtures.weights):
        raise InputError(f"{path} uses more pdfs than it holds. Is the file edited?")
    names = _read_phone_names(phones)
    if unnamed := topologies.keys() - names.keys():
        raise InputError(
            f"{phones} has no phone {min(unnamed)}. Give the phones.txt that goes with {path}."
        )
    models = ForeignModelSet(
        mixtures,
        {names[phone]: topologies[phone] for phone in sorted(topologies)},
        silences=_silences(phones, set(names.values())),
        untrained=frozenset(names[phone] for phone in untrained),
    )
    limits.require_valid(path, models)
    return models


def _silences(phones: Path, names: set[str]) -> frozenset[str]:
    """The phones of silence and noise, as far as a lang folder tells.

    With word positions, prepare_lang.sh keeps the bare name of these phones and of no others.
    """
    listing = phones.parent / "phones" / "silence.txt"
    if listing.is_file():
        return frozenset(line for _, line in read_lines(listing))
    families = ({name, *(f"{name}_{position}" for position in "BEIS")} for name in names)
    return frozenset(name for family in families if family <= names for name in family)


def _read_phone_names(path: Path) -> dict[int, str]:
    if not path.is_file():
        raise InputError(
            f"A Kaldi model needs the names of its phones, and there is no {path}. "
            "Copy the lang folder's phones.txt there."
        )
    names: dict[int, str] = {}
    seen = set()
    for number, line in read_lines(path):
        name, *rest = line.split()
        if len(rest) != 1 or not rest[0].isdecimal() or len(rest[0]) > 10:
            raise InputError(f"{path}, line {number}: write a phone and its number, such as AA 5.")
        if int(rest[0]) in names or name in seen:
            raise InputError(f"{path}, line {number}: this phone or number is listed twice.")
        names[int(rest[0])] = name
        seen.add(name)
    return names


class _Parser(Scanner):
    def transition_model(self) -> tuple[dict[int, Topology], set[int]]:
        """Each phone's chain, and the phones whose transitions training has not changed."""
        self.expect("<TransitionModel>")
        shapes = self.topology()
        pdfs = self.triples(shapes)
        self.expect("<LogProbs>")
        # Transition ids count from 1, through each triple's transitions in the topology's order.
        count = sum(len(shapes[phone][state]) for phone, state in pdfs)
        probabilities = iter(np.exp(self.bracketed(1 + count)[1:].clip(-700, 0)))
        self.expect("</LogProbs>")
        self.expect("</TransitionModel>")
        rows = {phone: np.zeros((len(shape), len(shape) + 1)) for phone, shape in shapes.items()}
        untrained = set(shapes)
        for phone, state in pdfs:
            for destination, initial in shapes[phone][state]:
                probability = next(probabilities)
                rows[phone][state, destination] += probability
                if abs(probability - initial) > _PRINTING_ERROR:
                    untrained.discard(phone)
        topologies = {
            phone: Topology(
                states=np.array([pdfs[phone, state] for state in range(len(matrix))]),
                start=np.eye(1, len(matrix))[0],
                # Kaldi floors probabilities after it normalises them, so rows can exceed 1.
                transitions=(matrix / matrix.sum(axis=1, keepdims=True))[:, :-1],
            )
            for phone, matrix in rows.items()
        }
        return topologies, untrained

    def topology(self) -> dict[int, Destinations]:
        shapes = {}
        self.expect("<Topology>")
        while self.accept("<TopologyEntry>"):
            self.expect("<ForPhones>")
            phones = [self.whole(phone, 1, _MAX_ID) for phone in self.numbers()]
            self.expect("</ForPhones>")
            shapes.update(dict.fromkeys(phones, self.states()))
            self.expect("</TopologyEntry>")
        self.expect("</Topology>")
        if not shapes:
            raise self.error("the topology has no phones.")
        return shapes

    def states(self) -> Destinations:
        shape: Destinations = []
        while True:
            self.expect("<State>")
            self.integer(len(shape), len(shape))
            if shape and self.accept("</State>"):
                if max(map(max, shape))[0] > len(shape):
                    raise self.error("a transition leads to a state that does not exist.")
                return shape
            if self.peek() == "<FORWARDPDFCLASS>":
                raise self.refusal("chain topologies (<ForwardPdfClass>)")
            if self.peek() == "<TRANSITION>":
                raise self.refusal("a non-emitting state before the last")
            self.expect("<PdfClass>")
            self.integer(0, _MAX_ID)
            destinations: list[tuple[int, float]] = []
            while self.accept("<Transition>"):
                destination, initial = self.numbers(2)
                destinations.append((self.whole(destination, 0, limits.MAX_STATES), initial))
            if not destinations or len(shape) == limits.MAX_STATES:
                raise self.error(
                    f"give at most {limits.MAX_STATES} states, each with a transition."
                )
            self.expect("</State>")
            shape.append(destinations)

    def triples(self, shapes: dict[int, Destinations]) -> dict[tuple[int, int], int]:
        """The pdf of each (phone, state), in the file's order."""
        self.expect("<Triples>")
        numbers = [self.whole(number, 0, _MAX_ID) for number in self.numbers()]
        if not numbers or len(numbers) != 1 + 3 * numbers[0]:
            raise self.error("<Triples> does not hold as many triples as it says.")
        self.expect("</Triples>")
        pdfs = dict(zip(zip(numbers[1::3], numbers[2::3], strict=True), numbers[3::3], strict=True))
        if len(pdfs) < numbers[0]:
            raise self.refusal("context-dependent (triphone) models")
        if len(pdfs) != sum(map(len, shapes.values())) or any(
            state >= len(shapes.get(phone, ())) for phone, state in pdfs
        ):
            raise self.error("the triples do not list the states of the topology.")
        return pdfs

    def pdfs(self) -> Mixtures:
        if not self.accept("<DIMENSION>"):
            raise self.refusal(
                "neural networks, or anything but Gaussians, after <TransitionModel>"
            )
        features = self.integer(1, limits.MAX_FEATURES)
        self.expect("<NUMPDFS>")
        pdfs = [self.pdf(features) for _ in range(self.integer(1, _MAX_ID))]
        limits.require_room(self.path, len(pdfs), max(pdf.weights.size for pdf in pdfs), features)
        return concatenate_mixtures(pdfs)

    def pdf(self, features: int) -> Mixtures:
        self.expect("<DiagGMM>")
        if self.accept("<GCONSTS>"):
            self.bracketed()
        self.expect("<WEIGHTS>")
        weights = self.bracketed()
        shape = (1, self.whole(len(weights), 1, limits.MAX_COMPONENTS), features)
        self.expect("<MEANS_INVVARS>")
        scaled_means = self.bracketed(len(weights) * features).reshape(shape)
        self.expect("<INV_VARS>")
        precisions = self.bracketed(len(weights) * features).reshape(shape)
        self.expect("</DiagGMM>")
        if precisions.min() < 1e-38:
            raise self.error("<INV_VARS> must be above zero.")
        return Mixtures(limits.rescaled(weights[None]), scaled_means / precisions, 1 / precisions)

    def bracketed(self, count: int | None = None) -> Float64Array:
        self.expect("[")
        values = self.numbers(count)
        self.expect("]")
        return values

    def refusal(self, feature: str) -> InputError:
        return self.error(
            f"hmmdiv cannot represent {feature}. Give a monophone GMM model, such as "
            "train_mono.sh makes."
        )
