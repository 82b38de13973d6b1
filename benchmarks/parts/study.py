"""The whole study through Snakemake beside the same study in HTK, and its three heavy stages."""

import json
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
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
from benchmarks.workflow import FEATURES, Study, fill_caches, plain_config, rerun, study_config
from hmmdiv import ModelSet, load_models
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.model.storage import save_models

ACCURACY_MARGIN = 0.5
"""Points by which our mean accuracy may fall short of HTK's before speed has cost accuracy."""

RUNS = 5
"""Ours is short enough for a machine's neighbours to sway it, so it runs before and after HTK's."""


class _Run(NamedTuple):
    usage: Usage
    stages: dict[str, float]

    @property
    def without_drawing(self) -> float:
        return self.usage.cpu - self.stages["draw"]


def measure(setting: Setting) -> Iterator[Row]:
    """HTK is charged for its programs alone, and we for everything but drawing."""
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
        runs.append(_timed(study, plain_config(setting)))
    runs.sort(key=lambda one: one.without_drawing)
    whole, stages = median = runs[RUNS // 2]
    summary = json.loads((theirs / "summary.json").read_text())
    groups = [summary[group] for group in options.groups]
    features, training, decoding = (
        sum(group["cpu_seconds"][stage] for group in groups)
        for stage in ("features", "training", "decoding")
    )
    ours = _accuracies(study)
    their_accuracy = [group["accuracy"][-1] for group in groups]
    as_accurate = Check(
        f"mean accuracy {mean(ours):.2f}, HTK's {mean(their_accuracy):.2f}",
        mean(ours) > mean(their_accuracy) - ACCURACY_MARGIN,
    )

    corpus = f"groups {', '.join(options.groups)}; {study.hours:.1f} hours"
    peer = "HTK (an earlier run)" if options.keep_htk else "HTK"
    title, total = f"Plain study without drawing: {corpus}", features + training + decoding
    yield race(title, median.without_drawing, peer, total, 25, as_accurate)
    times = ", ".join(duration(one.without_drawing) for one in runs)
    yield Row(f"It is the median of {RUNS} runs", times)
    yield Row("Its CPU time with drawing", duration(whole.cpu))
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
    yield from _default_study(setting)


def _default_study(setting: Setting) -> Iterator[Row]:
    """It trims silence, and trains again without some speakers, so HTK's is no peer for it."""
    study = Study(setting.fresh("default-study"))
    timed = _timed(study, study_config(setting))
    check = Check(f"mean accuracy {mean(_accuracies(study)):.2f}")
    yield Row("Default study without drawing", duration(timed.without_drawing), check=check)
    yield Row("Its CPU time with drawing", duration(timed.usage.cpu))
    yield Row("Its CPU time by stage", _by_stage(timed.stages, timed.usage.cpu))


def _timed(study: Study, config: Mapping[str, object]) -> _Run:
    usage = study.run(config)
    return _Run(usage, {job.stage: study.cpu(job.stage) for job in study.jobs()})


def _accuracies(study: Study) -> list[float]:
    """Each group's last, against the first-listed pronunciations, as HTK's is scored."""
    return [
        accuracy(read_references(study.results, cell), read_hypotheses(cell, ITERATIONS))
        for cell in study.cells
    ]


def _with_htk_models(setting: Setting, study: Study, theirs: Path) -> tuple[float, Check]:
    """Run the workflow's recognition jobs again, with HTK's models in the place of ours."""
    copy = Study(setting.fresh("htk-models"))
    shutil.copytree(study.results.root, copy.results.root)
    for cell in copy.cells:
        bigram = htk.read_bigram(theirs / cell.group / "loop")
        for iteration in range(1, ITERATIONS + 1):
            read = load_models(theirs / cell.group / f"model{iteration:02}.mmf")
            models = ModelSet(read.mixtures, read.topologies, None, FEATURES, bigram)
            save_models(models, cell.checkpoint(iteration))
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
