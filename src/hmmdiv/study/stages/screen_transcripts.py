"""List the utterances, training and test, that do not fit their transcripts."""

import sys
from pathlib import Path

from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.features.store import FeatureStore
from hmmdiv.files.tsv import write_rows
from hmmdiv.inference.dataset import Dataset
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.layout import Layout
from hmmdiv.training.screening import Verdict, screen

COLUMNS = ("utterance", "score", "speaker", "group", "split", "audio", "start", "end", "transcript")


def run(output: Path, features: FeatureSettings, threads: int = 1) -> None:
    """Write corpus/suspect.tsv, worst first, and each group's counts as corpus/screening.tsv."""
    layout = Layout(output)
    utterances = read_manifest(layout.utterances)
    store = FeatureStore(layout.features(features), features)
    suspects, threshold, verdicts = screen(Dataset(utterances, store, threads), features)
    rows = (
        (
            *(u.name, round(fit, 3), u.speaker, u.group, u.split, u.audio, u.start, u.end),
            " ".join(word.text or word.pronunciations[0] for word in u.words),
        )
        for u, fit in suspects
    )
    write_rows(layout.suspect, COLUMNS, rows)
    write_rows(
        layout.screening,
        (*Verdict._fields, "threshold"),
        ((*verdict, round(threshold, 3)) for verdict in verdicts),
    )
    print(
        f"{len(suspects)} of {len(utterances)} utterances may not fit their transcripts, and are "
        f"listed in {layout.suspect}.",
        file=sys.stderr,
    )
