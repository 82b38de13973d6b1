"""The whole study through Snakemake beside the same study in HTK, and its three heavy stages."""

import json
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks import htk
from benchmarks.hypotheses import accuracy, agreement, read_hypotheses, read_references
from benchmarks.processes import Usage, run
from benchmarks.setting import Setting
from benchmarks.speech import ITERATIONS, read_clips
from benchmarks.table import Check, Row, difference, duration, race
from benchmarks.workflow import Study, fill_caches, rerun, study_config
from hmmdiv import ModelSet, load_models
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.model.storage import save_models
from hmmdiv.settings.features import FeatureSettings

ACCURACY_MARGIN = 0.5
"""Points by which our mean accuracy may fall short of HTK's before speed has cost accuracy."""

RUNS = 5
"""Ours is short enough for a machine's neighbours to sway it, so it runs before and after HTK's."""


class _Run(NamedTuple):
    usage: Usage
    stages: dict[str, float]


def measure(setting: Setting) -> Iterator[Row]:
    """HTK is charged for its programs alone, and we for everything."""
    options, theirs = setting.options, setting.work / "htk-study"
    fill_caches(setting)
    runs: list[_Run] = []
    for turn in range(RUNS):
        if turn == RUNS // 2 + 1 and not options.keep_htk:
            driver = [options.htk_study, options.corpus, setting.fresh(theirs.name)]
            run(
                [sys.executable, *driver, "--htk", options.htk, "--groups", *options.groups], theirs
            )
        study = Study(setting.fresh("study"))
        usage = study.run(study_config(setting))
        runs.append(_Run(usage, {job.stage: study.cpu(job.stage) for job in study.jobs()}))
    runs.sort(key=lambda one: one.usage.cpu)
    whole, stages = runs[RUNS // 2]
    summary = json.loads((theirs / "summary.json").read_text())
    groups = [summary[group] for group in options.groups]
    features, training, decoding = (
        sum(group["cpu_seconds"][stage] for group in groups)
        for stage in ("features", "training", "decoding")
    )
    ours = [
        accuracy(read_references(study.results, cell), read_hypotheses(cell, ITERATIONS))
        for cell in study.cells
    ]
    their_accuracy = [group["accuracy"][-1] for group in groups]
    as_accurate = Check(
        f"mean accuracy {mean(ours):.2f}, HTK's {mean(their_accuracy):.2f}",
        mean(ours) > mean(their_accuracy) - ACCURACY_MARGIN,
    )

    title = f"Whole study: groups {', '.join(options.groups)}; {study.hours:.1f} hours"
    peer = "HTK (an earlier run)" if options.keep_htk else "HTK"
    yield race(title, whole.cpu, peer, features + training + decoding, 12, as_accurate)
    yield Row(
        f"It is the median of {RUNS} runs", ", ".join(duration(one.usage.cpu) for one in runs)
    )
    share = whole.wall / whole.cpu
    yield Row(
        "Its wall time over CPU time",
        duration(whole.wall),
        "",
        f"{share:.2f}",
        "< 0.6",
        share < 0.6,
    )
    yield Row("Its CPU time by stage", _by_stage(stages, whole.cpu))
    yield Row("Its final accuracy by group", _listed(ours), f"HTK {_listed(their_accuracy)}")
    same_frames = _same_frames(study, theirs / study.typical_cell().group)
    yield race("Features", stages["extract_features"], "HCopy", features, 3, same_frames)
    yield race("Training", stages["train"], "HERest", training, 8, as_accurate)
    yield race("Recognition, own models", stages["recognize"], "HVite", decoding, 25, as_accurate)
    cpu, same_phones = _with_htk_models(setting, study, theirs)
    yield race("Recognition, HTK's models and bigram", cpu, "HVite", decoding, 25, same_phones)


def _with_htk_models(setting: Setting, study: Study, theirs: Path) -> tuple[float, Check]:
    """Run the workflow's recognition jobs again, with HTK's models in the place of ours."""
    copy = Study(setting.fresh("htk-models"))
    shutil.copytree(study.results.root, copy.results.root)
    for cell in copy.cells:
        bigram = htk.read_bigram(theirs / cell.group / "loop")
        for iteration in range(1, ITERATIONS + 1):
            read = load_models(theirs / cell.group / f"model{iteration:02}.mmf")
            models = ModelSet(read.mixtures, read.topologies, None, FeatureSettings(), bigram)
            save_models(models, cell.models(iteration))
        cell.hypotheses.unlink()
    cpu = sum(rerun(job, study, copy).cpu for job in study.jobs("recognize"))
    heard: dict[str, Sequence[str]] = {}
    hvite: dict[str, Sequence[str]] = {}
    for cell in copy.cells:
        heard |= read_hypotheses(cell, ITERATIONS)
        hvite |= htk.read_heard(theirs / cell.group / "heard.mlf")
    shutil.rmtree(copy.folder)
    return cpu, agreement(heard, hvite)


def _same_frames(study: Study, group: Path) -> Check:
    largest = max(
        np.abs(frames - read_features(group / "mfc" / f"{utterance.name}.mfc")).max()
        for utterance, frames in read_clips(study, "train")
    )
    return difference("features", largest, 0.05)


def _by_stage(stages: dict[str, float], total: float) -> str:
    stages = stages | {"Snakemake": total - sum(stages.values())}
    return ", ".join(f"{stage} {cpu:.1f} s" for stage, cpu in stages.items())


def _listed(accuracies: Sequence[float]) -> str:
    return ", ".join(f"{value:.2f}" for value in accuracies)
