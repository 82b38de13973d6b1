"""The workflow's training and recognition jobs on one group, beside Kaldi's."""

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from benchmarks import kaldi_files
from benchmarks.hypotheses import (
    SEARCH,
    Phones,
    accuracy,
    agreement,
    default_grammar,
    read_hypotheses,
    read_references,
    recognise,
)
from benchmarks.processes import Usage, run
from benchmarks.setting import Setting
from benchmarks.speech import ITERATIONS, Clip, read_clips, speech_of
from benchmarks.table import Check, Row, race
from benchmarks.workflow import plain_study, rerun
from hmmdiv import ModelSet, load_models
from hmmdiv.inference.scoring import scored_phones
from hmmdiv.settings.features import STATICS

BEAMS = (4, 5, 6, 7, 8, 10, 13, 16)
"""Kaldi's default is the last. It gets the first that loses under ACCURACY_MARGIN points."""
ACCURACY_MARGIN = 0.1
GROWING_ITERATIONS = 12
"""Our models reach their full size after as many."""


class _Kaldi:
    def __init__(self, setting: Setting) -> None:
        self.folder, self.recipes = setting.fresh("kaldi"), setting.options.kaldi_recipes
        # With no steps/ here, train_mono.sh skips the diagnostics that it ends with.
        (self.folder / "utils").symlink_to(self.recipes / "utils")
        (self.folder / "path.sh").touch()
        programs = [setting.options.kaldi, self.folder / "utils", Path(sys.executable).parent]
        path = os.pathsep.join([*map(str, programs), os.environ["PATH"]])
        self.environment = {"PATH": path, "LC_ALL": "C"}

    def run(self, command: str, script: Sequence[Path] = ()) -> Usage:
        return run([*script, *command.split()], self.folder, self.environment)

    def train(self, clips: Sequence[Clip], gaussians: int) -> tuple[float, ModelSet]:
        """The script adds deltas itself, so it is given our statics."""
        kaldi_files.write_transcripts(self.folder, clips)
        statics = [Clip(u, x[:, :STATICS]) for u, x in sorted(clips, key=lambda c: c[0].name)]
        kaldi_files.write_archive(self.folder / "statics.ark", statics)
        self.run("copy-feats ark:statics.ark ark,scp:feats.ark,data/feats.scp")
        self.run("compute-cmvn-stats scp:data/feats.scp ark,scp:cmvn.ark,data/cmvn.scp")
        shape = "--position-dependent-phones false --num-sil-states 3"
        self.run(f"utils/prepare_lang.sh {shape} dict sil partial lang")
        self.run("utils/split_data.sh data 1")
        schedule = f"--num-iters {ITERATIONS} --max-iter-inc {GROWING_ITERATIONS}"
        script = [self.recipes / "steps" / "train_mono.sh"]
        usage = self.run(f"--nj 1 {schedule} --totgauss {gaussians} data lang mono", script)
        self.run("gmm-copy --binary=false mono/final.mdl mono/final.txt")
        return usage.cpu, load_models(self.folder / "mono" / "final.txt")

    def decode(self, models: ModelSet, beam: float) -> tuple[float, Phones]:
        """Recognise test.ark. Scores are divided by the bigram's weight, as is Kaldi's custom."""
        grammar, scale = default_grammar(models), 1 / SEARCH.bigram_weight
        kaldi_files.write_lines(self.folder / "model.txt", kaldi_files.model_lines(models.mixtures))
        graph = kaldi_files.graph_lines(models, grammar, scale)
        kaldi_files.write_lines(self.folder / "graph.txt", graph)
        self.run("gmm-copy model.txt model.mdl")
        self.run("fstcompile graph.txt graph.fst")
        search = f"--beam={beam} --acoustic-scale={scale}"
        usage = self.run(f"gmm-decode-faster {search} model.mdl graph.fst ark:test.ark ark,t:heard")
        rows = map(str.split, (self.folder / "heard").read_text().splitlines())
        return usage.cpu, {
            name: scored_phones([grammar.units[int(unit) - 1] for unit in units], {})
            for name, *units in rows
        }


def measure(setting: Setting) -> Iterator[Row]:
    """Kaldi trains on our features, and recognises them with our models of every iteration."""
    study, kaldi = plain_study(setting), _Kaldi(setting)
    cell, test = study.typical_cell(), read_clips(study, "test")
    final = load_models(cell.models(ITERATIONS))
    references, heard = read_references(study.results, cell), read_hypotheses(cell, ITERATIONS)
    ours, gaussians = accuracy(references, heard), final.mixtures.weights.size

    def our_cpu(stage: str) -> float:
        """The study's job again, so that both sides meet the machine in the same state."""
        return sum(rerun(job, study, study).cpu for job in study.jobs(stage, cell))

    cpu, trained = kaldi.train(read_clips(study, "train"), gaussians)
    theirs = accuracy(references, recognise(trained, default_grammar(final), speech_of(test)))
    reached = np.count_nonzero(trained.mixtures.weights)
    check = Check(
        f"accuracy {ours:.2f} with {gaussians} Gaussians, Kaldi's {theirs:.2f} with {reached}",
        ours > theirs - 0.5,
    )
    work = f"Training, group {cell.group}"
    yield race(work, our_cpu("train"), "train_mono.sh", cpu, 8, check)

    kaldi_files.write_archive(kaldi.folder / "test.ark", test)
    for beam in BEAMS:
        cpu, their_phones = kaldi.decode(final, beam)
        if (theirs := accuracy(references, their_phones)) > ours - ACCURACY_MARGIN:
            break
    cpu += sum(kaldi.decode(load_models(cell.models(i)), beam)[0] for i in range(1, ITERATIONS))
    same = agreement(heard, kaldi.decode(final, BEAMS[-1])[1])
    text = f"accuracy {ours:.2f}, Kaldi's {theirs:.2f}; at beam {BEAMS[-1]}, {same.text}"
    work, peer = f"Recognition, group {cell.group}", f"gmm-decode-faster, beam {beam},"
    yield race(work, our_cpu("recognize"), peer, cpu, 25, same._replace(text=text))
