"""A study's corpus as a stored model set hears it, for the commands that train nothing."""

import os
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path
from typing import Any

from hmmdiv.adaptation.on_demand import AdaptingDataset
from hmmdiv.arrays import Float32Array
from hmmdiv.corpus.findings import SHOWN_OF_A_KIND
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.prepare import Prepared, prepare
from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio
from hmmdiv.features.extraction import extract_features
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.recognizer.public import Recognizer
from hmmdiv.settings.load import load_study, parse_study
from hmmdiv.settings.study import Study

Config = str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | Mapping[str, Any]
"""A study's YAML file, several of which the later override, or a dict of the same settings."""


def study_of(config: Config) -> Study:
    """Returns the checked settings."""
    if isinstance(config, Mapping):
        return parse_study(config)
    several = [config] if isinstance(config, str | os.PathLike) else config
    return load_study([Path(one).expanduser() for one in several])


@contextmanager
def corpus_for(recognizer: Recognizer, study: Study) -> Iterator[Prepared]:
    """Read the corpus, whose groups need no training speakers, and print what was left out."""
    rate = recognizer.feature_settings.sample_rate
    with tempfile.TemporaryDirectory() as workspace:
        prepared = prepare(study.selection, rate, Path(workspace), study.recipe_maps, trains=False)
        findings = prepared.findings
        synthetic = ["This speech is synthetic."] * prepared.synthetic
        for line in [*synthetic, *findings.notes, *findings.describe_others(SHOWN_OF_A_KIND)]:
            print(line, file=sys.stderr)
        if findings.errors:
            raise InputError("\n".join(["the corpus cannot be used.", *findings.describe_errors()]))
        yield prepared


def by_speaker(recognizer: Recognizer, utterances: Sequence[Utterance]) -> Iterator[Dataset]:
    """Yields the speech of each of a group's speakers, in the features that the models score."""

    def frames(u: Utterance) -> Float32Array:
        samples, rate = read_audio(u.audio, u.start, u.end, u.channel, u.rate)
        return extract_features(samples, rate, recognizer.feature_settings).frames

    for _, run in groupby(utterances, lambda utterance: utterance.speaker):
        own = list(run)
        source = FramesInMemory({u.name: frames(u) for u in sorted(own, key=lambda u: u.audio)})
        yield AdaptingDataset(Dataset(own, source)).adapted_to(recognizer.models)
