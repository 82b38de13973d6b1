"""Time and memory with the corpus once and ten times over, in one group."""

import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.memory import peaks_by_stage
from benchmarks.setting import Setting
from benchmarks.table import Check, Row, duration, memory
from benchmarks.workflow import Study, plain_study
from hmmdiv.corpus.manifest import Utterance, read_manifest
from hmmdiv.files.tsv import write_rows

COPIES = 10
MIXTURES = [1, 8]
"""A short schedule that still reaches the default's size of model."""
SLACK = 1.1


class _Run(NamedTuple):
    hours: float
    total: float
    cpu: dict[str, float]
    peaks: Counter[str]


def measure(setting: Setting) -> Iterator[Row]:
    """Every job of the workflow, from reading the corpus to the report."""
    utterances = read_manifest(plain_study(setting).results.utterances)
    small, large = (_run(setting, utterances, copies) for copies in (1, COPIES))
    work = f"Study of one group of {large.hours:.0f} hours, {len(MIXTURES)} iterations"
    growths = {stage: large.cpu[stage] / small.cpu[stage] for stage in large.cpu}
    steepest = max(growths, key=growths.__getitem__)
    check = Check(
        f"steepest: {steepest}, {growths[steepest]:.1f}×",
        round(large.hours / small.hours, 2) == COPIES,
    )
    peer, growth = f"a tenth of it {duration(small.total)}", large.total / small.total
    linear = growths[steepest] <= SLACK * COPIES
    yield Row(work, duration(large.total), peer, f"{growth:.1f}×", "linear", linear, check)

    largest = large.peaks.most_common(4)
    every_stage_seen = large.cpu.keys() <= large.peaks.keys()
    text = ", ".join(f"{stage} {peak / 2**20:.0f}" for stage, peak in largest)
    check = Check(text, every_stage_seen)
    row = memory("Its largest job, beyond the memory map", largest[0][1], check)
    yield row._replace(peer=f"a tenth of it {max(small.peaks.values()) / 2**20:.0f} MiB")


def _run(setting: Setting, utterances: Sequence[Utterance], copies: int) -> _Run:
    study = Study(setting.fresh("scale"))
    corpus = {"format": "table", "path": str(_write_corpus(study.folder, utterances, copies))}
    with peaks_by_stage() as peaks:
        usage = study.run(
            {"corpus": corpus, "groups": ["0-99"], "training": {"mixtures": MIXTURES}}
        )
    cpu = {job.stage: study.cpu(job.stage) for job in study.jobs()}
    result = _Run(study.hours, usage.cpu, cpu, peaks)
    shutil.rmtree(study.folder)
    return result


def _write_corpus(folder: Path, utterances: Sequence[Utterance], copies: int) -> Path:
    """Each copy links to the same recordings, which the check allows only under one speaker."""
    rows = []
    for copy in range(copies):
        (folder / str(copy)).mkdir()
        for u in utterances:
            audio = f"{copy}/{Path(u.audio).name}"
            (folder / audio).symlink_to(u.audio)
            phones = " | ".join(word.pronunciations[0] for word in u.words)
            rows.append((audio, u.speaker, u.age, u.split, phones))
    write_rows(folder / "corpus.tsv", ("audio", "speaker", "age", "split", "phones"), rows)
    return folder / "corpus.tsv"
