"""What a recogniser heard, and how far two agree."""

from collections.abc import Mapping, Sequence

from benchmarks.table import Check
from hmmdiv.files.tsv import read_rows
from hmmdiv.inference.dataset import Dataset
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import Grammar, phone_loop
from hmmdiv.inference.scoring import count_errors, scored_phones
from hmmdiv.model.model_set import ModelSet
from hmmdiv.settings.recipe import RecognitionSettings
from hmmdiv.study.layout import Experiment

Phones = Mapping[str, Sequence[str]]
"""By utterance."""

SEARCH = RecognitionSettings()
LEAST_AGREEMENT = 98
"""In per cent. The peers' beams, and ties in float32, change a few phones."""


def accuracy(references: Phones, heard: Phones) -> float:
    """In per cent. An utterance with no hypothesis is all deletions."""
    errors = sum(sum(count_errors(said, heard.get(name, []))) for name, said in references.items())
    return 100 * (1 - errors / sum(map(len, references.values())))


def agreement(ours: Phones, theirs: Phones) -> Check:
    """The check that two searches of the same models found the same phones."""
    share = accuracy(ours, theirs)
    return Check(f"{share:.1f}% of phones the same", share >= LEAST_AGREEMENT)


def read_hypotheses(cell: Experiment, iteration: int) -> tuple[Phones, Phones]:
    """A group's references and hypotheses."""
    rows = [row for row in read_rows(cell.hypotheses) if int(row["iteration"]) == iteration]
    return (
        {row["utterance"]: row["reference"].split() for row in rows},
        {row["utterance"]: row["hypothesis"].split() for row in rows},
    )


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
