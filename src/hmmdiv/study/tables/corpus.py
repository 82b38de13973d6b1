"""What may be shared about the corpus: counts and shares, never an id, a path or a transcript."""

import json
from collections import Counter

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.tables import read_table, rows_where
from hmmdiv.files.tsv import read_rows
from hmmdiv.study.layout import Layout


def read_utterances(layout: Layout) -> pd.DataFrame:
    """Each utterance's speaker, group and prompt, and the round in which it is tested, if any."""
    return pd.DataFrame(
        [
            (
                *(row["utterance"], row["speaker"], row["group"], row["phones"]),
                int(row["fold"] or row["split"] == "test"),
            )
            for row in read_rows(layout.utterances)
        ],
        columns=["utterance", "speaker", "group", "prompt", "tested_in"],
        dtype=object,
    )


def corpus_table(layout: Layout) -> pd.DataFrame:
    """The corpus's format, credit, fingerprint and notes, and whether it is synthetic."""
    summary = json.loads(layout.summary.read_text(encoding="utf-8"))
    rows = [
        ("format", summary["format"]),
        ("synthetic", json.dumps(summary["synthetic"])),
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


def _percent_shared(prompts: pd.Series, holders: Counter[str]) -> float:
    return round(100 * sum(holders[prompt] > 1 for prompt in prompts) / len(prompts), 4)
