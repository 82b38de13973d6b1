"""Speech, models and phone loops in Kaldi's formats."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks.speech import Clip
from hmmdiv.arrays import Float64Array
from hmmdiv.inference.loop import Grammar
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import SILENCE


def write_lines(path: Path, lines: Iterable[str]) -> None:
    """Write a text file, and its folder."""
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines))


def write_archive(path: Path, clips: Sequence[Clip]) -> None:
    """A binary archive of float matrices."""
    with path.open("wb") as stream:
        for utterance, frames in clips:
            sizes = struct.pack("<bibi", 4, len(frames), 4, frames.shape[1])
            stream.write(f"{utterance.name} \0BFM ".encode() + sizes + frames.tobytes())


def write_transcripts(folder: Path, clips: Sequence[Clip]) -> None:
    """data/ and dict/. A word is named by its phones, so that both sides see the same ones."""
    utterances = sorted((clip.utterance for clip in clips), key=lambda u: u.name)
    said = {u.name: [w.pronunciations[0].replace(" ", "_") for w in u.words] for u in utterances}
    words = sorted({word for row in said.values() for word in row} | {SILENCE})
    phones = sorted({phone for u in utterances for phone in u.phones})
    write_lines(folder / "data/text", (" ".join([name, *row]) for name, row in said.items()))
    for listing in ("utt2spk", "spk2utt"):
        write_lines(folder / "data" / listing, (f"{name} {name}" for name in said))
    write_lines(folder / "dict/lexicon.txt", (f"{w} {w.replace('_', ' ')}" for w in words))
    write_lines(folder / "dict/nonsilence_phones.txt", phones)
    write_lines(folder / "dict/extra_questions.txt", [])
    for listing in ("silence_phones.txt", "optional_silence.txt"):
        write_lines(folder / "dict" / listing, [SILENCE])


def model_lines(mixtures: Mixtures) -> Iterator[str]:
    """A text model in which transition 2k + 1 scores mixture k. The graph holds the real chains."""
    count, _, features = mixtures.means.shape
    yield "<TransitionModel> <Topology>\n<TopologyEntry> <ForPhones>"
    yield " ".join(str(k + 1) for k in range(count))
    yield "</ForPhones> <State> 0 <PdfClass> 0 <Transition> 0 0.5 <Transition> 1 0.5 </State>"
    yield f"<State> 1 </State> </TopologyEntry> </Topology> <Triples> {count}"
    yield from (f"{k + 1} 0 {k}" for k in range(count))
    yield f"</Triples> <LogProbs> {_bracketed(np.full(2 * count + 1, np.log(0.5)))} </LogProbs>"
    yield f"</TransitionModel> <DIMENSION> {features} <NUMPDFS> {count}"
    for weights, means, variances in zip(*mixtures, strict=True):
        yield f"<DiagGMM> <WEIGHTS> {_bracketed(weights)}"
        yield f"<MEANS_INVVARS> {_bracketed(means / variances)}"
        yield f"<INV_VARS> {_bracketed(1 / variances)} </DiagGMM>"


def graph_lines(models: ModelSet, grammar: Grammar, scale: float) -> Iterator[str]:
    """The phone loop as a transducer whose output is each unit's number, counted from 1.

    Every arc but a model's exit takes a frame, as in a graph from mkgraph.sh.
    """
    topologies = [models.topologies[name] for name in grammar.units]
    chains = [topology.closed_chain() for topology in topologies]
    first = np.cumsum([1, *map(len, chains)])
    after = [*(first[1:] - 1), 0]  # the node that follows each unit, then the start
    for source in [len(chains), *range(len(chains))]:  # OpenFst starts where its first arc does
        for unit in np.flatnonzero(np.isfinite(grammar.log_weights[source, :-1])).tolist():
            for state in np.flatnonzero(topologies[unit].start):
                weight = grammar.log_weights[source, unit] + np.log(topologies[unit].start[state])
                label = 2 * topologies[unit].states[state] + 1
                yield f"{after[source]} {first[unit] + state} {label} {unit + 1} {-scale * weight}"
    for unit, chain in enumerate(chains):
        labels = [*(2 * topologies[unit].states + 1), 0]
        for source, target in np.argwhere(chain[:-1]).tolist():
            cost = -scale * np.log(chain[source, target])
            yield f"{first[unit] + source} {first[unit] + target} {labels[target]} 0 {cost}"
        if np.isfinite(ending := grammar.log_weights[unit, -1]):
            yield f"{after[unit]} {-scale * ending}"


def _bracketed(values: Float64Array) -> str:
    rows = (" ".join(f"{value:.8g}" for value in row) for row in np.atleast_2d(values).tolist())
    return "[ " + "\n".join(rows) + " ]"
