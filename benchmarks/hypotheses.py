"""What a recogniser heard, and how far two agree."""

from collections.abc import Mapping, Sequence

from benchmarks.table import Check
from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.files.tsv import read_rows
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import Grammar, phone_loop
from hmmdiv.inference.phone_errors import count_errors, percent_accuracy
from hmmdiv.inference.scoring import scored_phones
from hmmdiv.model.model_set import ModelSet, SearchWeights
from hmmdiv.settings.recipe import USUAL_WEIGHTS
from hmmdiv.study.layout import Experiment, Layout

Phones = Mapping[str, Sequence[str]]
"""By utterance."""

SEARCH = SearchWeights(**USUAL_WEIGHTS)
LEAST_AGREEMENT = 98
"""In per cent. The peers' beams, and ties in float32, change a few phones."""


def accuracy(references: Phones, heard: Phones) -> float:
    """In per cent. An utterance with no hypothesis is all deletions."""
    errors = sum(sum(count_errors(said, heard.get(name, []))) for name, said in references.items())
    return float(percent_accuracy(errors, sum(map(len, references.values()))))


def agreement(ours: Phones, theirs: Phones) -> Check:
    """The check that two searches of the same models found the same phones."""
    share = accuracy(ours, theirs)
    return Check(f"{share:.1f}% of phones the same", share >= LEAST_AGREEMENT)


def read_hypotheses(cell: Experiment, iteration: int) -> Phones:
    """A group's hypotheses."""
    rows = [row for row in read_rows(cell.hypotheses) if int(row["iteration"]) == iteration]
    return {row["utterance"]: row["hypothesis"].split() for row in rows}


def read_references(results: Layout, cell: Experiment) -> Phones:
    """A group's test references in their first pronunciations, as the peers are scored."""
    utterances = read_manifest(results.utterances, cell.group)
    return {u.name: u.phones for u in utterances if u.split == "test"}


def default_grammar(models: ModelSet) -> Grammar:
    """The phone loop of the models' own bigram."""
    assert models.bigram is not None
    return phone_loop(models.bigram, SEARCH.bigram_weight, SEARCH.insertion_penalty)


def recognise(models: ModelSet, grammar: Grammar, speech: Dataset) -> Phones:
    """Decode in this process."""
    heard = Decoder(models, grammar).transcribe(speech)
    return {
        utterance.name: scored_phones(phones, {})
        for utterance, phones in zip(speech.utterances, heard, strict=True)
    }
