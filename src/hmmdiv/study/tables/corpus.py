"""What may be shared about the corpus: counts and shares, never an id, a path or a transcript."""

import json
from collections import Counter
from collections.abc import Sequence

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.tables import read_table, rows_where
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.files.tsv import read_rows
from hmmdiv.study.datasets import for_training
from hmmdiv.study.layout import Layout

_TEST_ONLY = [
    *("group", "age", "test_speakers", "few_test_speakers", "test_utterances", "hours"),
    *("skipped", "skipped_share"),
]


def utterances_table(manifest: Sequence[Utterance]) -> pd.DataFrame:
    """Each utterance's speaker, group and prompt, and the round in which it is tested, if any."""
    return pd.DataFrame(
        [
            (u.name, u.speaker, u.group, " ".join(u.phones), u.fold or int(u.split == "test"))
            for u in manifest
        ],
        columns=["utterance", "speaker", "group", "prompt", "tested_in"],
        dtype=object,
    )


def corpus_table(layout: Layout) -> pd.DataFrame:
    """The corpus's format, credit, fingerprint and notes, and what its results must be labelled."""
    summary = json.loads(layout.summary.read_text(encoding="utf-8"))
    rows = [
        ("format", summary["format"]),
        ("synthetic", json.dumps(summary["synthetic"])),
        ("same_speakers", json.dumps(summary.get("same_speakers", False))),
        ("credit", summary["credit"] or ""),
        ("fingerprint", summary["fingerprint"]),
        *(("note", note) for note in summary["notes"]),
    ]
    return pd.DataFrame(rows, columns=["key", "text"])


def skipped_table(layout: Layout) -> pd.DataFrame:
    """How many utterances each group lost to each kind of fault."""
    counts = Counter((row["group"], row["kind"]) for row in read_rows(layout.skipped))
    rows = [(*key, count) for key, count in sorted(counts.items())]
    return pd.DataFrame(rows, columns=["group", "kind", "utterances"])


def groups_table(layout: Layout, utterances: pd.DataFrame, skipped: pd.DataFrame) -> pd.DataFrame:
    """What differs between the groups besides their voices."""
    groups_saying = Counter(utterances.drop_duplicates(["group", "prompt"])["prompt"])
    rows = []
    for group in read_table(layout.groups).to_dict("records"):
        own = rows_where(utterances, group=group["group"])
        tested = own[own["tested_in"] > 0]
        # A prompt is in an utterance's training data if it is also said outside that test set.
        sets_saying = Counter(own.drop_duplicates(["tested_in", "prompt"])["prompt"])
        lost = int(rows_where(skipped, group=group["group"])["utterances"].sum())
        rows.append(
            {
                "group": group["group"],
                "age": group["age"],
                "speakers": own["speaker"].nunique(),
                "train_speakers": group["train_speakers"],
                "test_speakers": tested["speaker"].nunique(),
                "few_test_speakers": tested["speaker"].nunique() < FEW_SPEAKERS,
                "utterances": len(own),
                "train_utterances": group["train_utterances"],
                "test_utterances": len(tested),
                "hours": round((group["train_seconds"] + group["test_seconds"]) / 3600, 4),
                "shared_prompts": _percent_shared(tested["prompt"], sets_saying),
                "prompts_in_other_groups": _percent_shared(own["prompt"], groups_saying),
                "skipped": lost,
                "skipped_share": round(100 * lost / (lost + len(own)), 4),
            }
        )
    return pd.DataFrame(rows)


def only_tested(layout: Layout, groups: pd.DataFrame) -> pd.DataFrame:
    """The groups that train no models, in the columns that say nothing of training."""
    return groups.loc[~groups["group"].isin(layout.trained_groups()), _TEST_ONLY]


def as_trained(
    layout: Layout,
    groups: pd.DataFrame,
    manifest: Sequence[Utterance],
    fold: int | None,
    share: float,
) -> pd.DataFrame:
    """The groups that train models, with the speech that this share of their speakers has."""
    training = pd.DataFrame(
        [
            (u.group, u.speaker, u.seconds / 3600)
            for u in for_training(layout, manifest, fold, share)
        ],
        columns=["group", "speaker", "hours"],
    ).groupby("group")
    trained = groups[groups["group"].isin(layout.trained_groups())].reset_index(drop=True)
    return trained.assign(
        train_speakers=trained["group"].map(training["speaker"].nunique()),
        train_utterances=trained["group"].map(training.size()),
        train_hours=trained["group"].map(training["hours"].sum().round(6)),
    )


def _percent_shared(prompts: pd.Series, holders: Counter[str]) -> float:
    return round(100 * sum(holders[prompt] > 1 for prompt in prompts) / len(prompts), 4)
