"""`hmmdiv.score`: the phone accuracy of trained models on a corpus."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS, accuracy_interval, pooled_accuracy
from hmmdiv.corpus.division import SAME_SPEAKERS
from hmmdiv.corpus.findings import counted, some_of
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.errors import InputError
from hmmdiv.inference.scoring import Scorer, scored_phones
from hmmdiv.inference.search import decoder_of
from hmmdiv.model.model_set import ModelSet
from hmmdiv.parallel import one_blas_thread
from hmmdiv.recognizer.loading import training_utterances_of
from hmmdiv.recognizer.public import Recognizer
from hmmdiv.uses.corpus_speech import Config, by_speaker, corpus_for, study_of

COLUMNS = ("group", "speakers", "utterances", "accuracy", "low", "high", *COUNTS)


@one_blas_thread()
def score(
    models: ModelSet | Path | str, config: Config, *, everything: bool = False
) -> pd.DataFrame:
    """Returns the models' phone accuracy on each group of a study's corpus, with its interval.

    It is scored on the corpus's own test set, or on all of it if it has no split. If `models` is a
    file in its study, that study's training utterances are left out. `everything` takes every
    utterance all the same. Features and search weights are the models' own.
    """
    recognizer, study = Recognizer(models), study_of(config)
    decoder, rows = decoder_of(recognizer.models, recognizer.search), []
    with corpus_for(recognizer, study) as corpus:
        groups = corpus.groups if everything else _unseen(corpus.groups, models)
        _require_phones(recognizer.models, groups, corpus.scoring_map)
        for group, utterances in groups.items():
            counts = []
            for own in by_speaker(recognizer, utterances):
                scorer = Scorer(
                    own.utterances, corpus.scoring_map, study.recognition.pronunciations
                )
                scored = scorer.score(decoder.transcribe(own))
                counts.append(np.sum([(*one.errors, one.reference_phones) for one in scored], 0))
            table = np.array(counts)
            errors, phones = table[:, :-1].sum(axis=1, keepdims=True), table[:, -1:]
            accuracy = pooled_accuracy(errors, phones, [*map(str, range(len(table)))])[0]
            numbers = map(float, (accuracy.observed.round(4), *accuracy_interval(accuracy)))
            rows.append((group, len(table), len(utterances), *numbers, *table.sum(axis=0)))
    return pd.DataFrame(rows, columns=COLUMNS)


def _unseen(
    groups: Mapping[str, list[Utterance]], models: ModelSet | Path | str
) -> dict[str, list[Utterance]]:
    training = None if isinstance(models, ModelSet) else training_utterances_of(Path(models))
    channels: dict[object, set[int | None]] = defaultdict(set)
    for u in training or ():
        channels[os.path.realpath(u.audio), u.start].add(u.channel)

    def is_new(u: Utterance) -> bool:
        seen = channels[os.path.realpath(u.audio), u.start]
        # No channel means all of them, mixed down.
        return u.split == "test" and not (seen & {u.channel, None} if u.channel else seen)

    kept = {name: [*filter(is_new, own)] for name, own in groups.items()}
    scored = {u.name: u.speaker for own in kept.values() for u in own}
    if left := [u.speaker for own in groups.values() for u in own if u.name not in scored]:
        told = f"{counted(len(left), 'utterance')} for training"
        if not scored:
            raise InputError(f"the corpus has only {told}. To score those, add --everything.")
        print(f"Left out {told}. To score those too, add --everything.", file=sys.stderr)
    if {*left} & {*scored.values()}:
        print(SAME_SPEAKERS, file=sys.stderr)
    return {name: own for name, own in kept.items() if own}


def _require_phones(
    models: ModelSet, groups: Mapping[str, Sequence[Utterance]], folding: Mapping[str, str]
) -> None:
    """A phone with no model counts as an error, but most of them mean another phone set."""
    utterances = (u for own in groups.values() for u in own)
    said = Counter(phone for u in utterances for phone in scored_phones(u.phones, folding))
    unknown = said.keys() - set(scored_phones(list(models), folding))
    if 2 * sum(said[phone] for phone in unknown) >= said.total():
        raise InputError(
            f"the models lack most of the corpus's phones, such as {some_of(unknown)}. Give "
            f"corpus.phone_map a map to theirs: {' '.join(models)}."
        )
    if unknown:
        print(f"Phones with no model count as errors: {some_of(unknown)}.", file=sys.stderr)
