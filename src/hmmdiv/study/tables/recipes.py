"""What the jobs of each recipe wrote, as tables over all groups, with speakers' ids taken out."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from hmmdiv.analysis.accuracy import COUNTS
from hmmdiv.analysis.folds import average_folds
from hmmdiv.analysis.tables import read_table
from hmmdiv.inference.phone_errors import aligned_pairs
from hmmdiv.study.layout import Experiment, Layout


def gather_recipe(
    layout: Layout, recipe: str, folds: int | None, utterances: pd.DataFrame, groups: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """One recipe's tables by name. Over folds, counts are pooled and all else is averaged.

    `speakers`, `confusions` and `final_errors` still hold ids.
    """
    experiments, paths = layout.experiments(recipe, folds), layout.divergence_tables(recipe)
    series = ["group", "iteration"]
    hypotheses = _stacked({experiment: experiment.hypotheses for experiment in experiments})
    speakers = dict(zip(utterances["utterance"], utterances["speaker"], strict=True))
    hypotheses["speaker"] = hypotheses["utterance"].map(speakers)
    final = hypotheses[hypotheses["iteration"] == hypotheses["iteration"].max()]
    training = _stacked({experiment: experiment.training for experiment in experiments}).drop(
        columns="seconds"
    )
    bigrams = _stacked({experiment: experiment.bigram for experiment in experiments})[
        ["group", "fold", "perplexity"]
    ]
    perplexity = average_folds(bigrams, ["group"])["perplexity"]
    phones = average_folds(read_table(paths["phones"]), ["group", "phone"])
    folding = layout.folding()
    tables = {
        "groups": groups.assign(bigram_perplexity=perplexity.to_numpy(float).round(4)),
        "training": average_folds(training, series),
        "speakers": _errors_by_speaker(hypotheses),
        "confusions": _confusions(final),
        "final_errors": final[["group", "speaker", "utterance", *COUNTS]],
        "add": average_folds(
            read_table(paths["add"], large=True),
            [*series, "method", "phone", "other"],
            ["add"],
        ),
        "measures": average_folds(read_table(paths["measures"]), [*series, "measure"], ["value"]),
        "common": average_folds(
            read_table(paths["common"]), ["group", "method"], ["gadd", "gadd_per_frame"]
        ),
        "phones": phones.assign(scored_as=[folding.get(name, name) for name in phones["phone"]]),
    }
    for table in tables.values():
        table.insert(0, "recipe", recipe)
    return tables


def _stacked(paths: dict[Experiment, Path]) -> pd.DataFrame:
    return pd.concat(
        [
            read_table(path).assign(group=experiment.group, fold=experiment.fold)
            for experiment, path in paths.items()
        ],
        ignore_index=True,
    )


def _errors_by_speaker(hypotheses: pd.DataFrame) -> pd.DataFrame:
    keys = ["group", "speaker", "iteration"]
    return hypotheses.groupby(keys, sort=False)[COUNTS].sum().reset_index()


def _confusions(final: pd.DataFrame) -> pd.DataFrame:
    """By speaker, since the speakers are the sample of a phone's interval."""
    rows = []
    for (group, last), own in final.groupby(["group", "iteration"], sort=False):
        counts: Counter[tuple[str, str, str]] = Counter()
        for speaker, reference, hypothesis in own[["speaker", "reference", "hypothesis"]].values:
            pairs = aligned_pairs(reference.split(), hypothesis.split())
            counts.update((*pair, speaker) for pair in pairs)
        rows += [(group, last, *key, count) for key, count in sorted(counts.items())]
    return pd.DataFrame(rows, columns=["group", "iteration", "phone", "heard", "speaker", "count"])


def with_pseudonyms(speakers: pd.DataFrame) -> pd.DataFrame:
    """Number each group's speakers in the order of their counts, which the table shows anyway.

    Neither an id nor its place among the ids has any effect, so a list of ids reveals nothing.
    A speaker who is in several groups keeps one number, by which comparisons are paired.
    """
    recipes, groups = (pd.factorize(speakers[name])[0] for name in ("recipe", "group"))
    iterations = speakers["iteration"].to_numpy()
    counts = speakers[COUNTS[::-1]].to_numpy()
    rows_of = [
        np.asarray(rows)[np.lexsort((iterations[rows], groups[rows], recipes[rows]))]
        for rows in speakers.groupby("speaker").indices.values()
    ]
    rows_of.sort(key=lambda rows: (groups[rows].tolist(), counts[rows].tolist()))
    numbers = np.empty(len(speakers), int)
    for number, rows in enumerate(rows_of, 1):
        numbers[rows] = number
    width = len(str(len(rows_of)))
    named = speakers.assign(speaker=[f"T{number:0{width}}" for number in numbers])
    return named.iloc[np.lexsort((iterations, numbers, groups, recipes))]
