"""A five-minute recording with one transcript, beside the same speech as separate utterances."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from benchmarks.processes import cpu_a_call
from benchmarks.setting import Setting
from benchmarks.speech import ITERATIONS, Clip, joined, read_clips, speech_of
from benchmarks.table import Check, Row, duration, memory
from benchmarks.workflow import FEATURES, Study, plain_study
from hmmdiv import ModelSet, load_models
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.accumulate import accumulate
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.update import update

SECONDS = 300


def measure(setting: Setting) -> Iterator[Row]:
    """In a new process, whose peak memory is that of this work alone."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        yield from pool.submit(_rows, plain_study(setting)).result()


def _rows(study: Study) -> list[Row]:
    clips = read_clips(study, "train", SECONDS)
    whole = joined(clips)
    trained = load_models(study.typical_cell().models(ITERATIONS))
    flat = flat_start(TranscribedDataset(speech_of(clips)), RecipeSections(features=FEATURES))
    rows = []
    for name, models in (("from the flat start", flat), ("at 8 Gaussians", trained)):
        (long, fit), (short, separate) = (_iterate(models, each) for each in ([whole], clips))
        # Joined, the speech loses the silence that each utterance must begin and end with.
        text = f"log-likelihood {fit:.2f}, separately {separate:.2f}"
        check = Check(text, abs(fit - separate) < 1)
        rows.append(_beside(f"Five-minute recording: an iteration {name}", long, short, check))

    aligner = Aligner(trained)
    long = cpu_a_call(lambda: aligner.align(whole.frames, whole.utterance.words), 1)
    short = cpu_a_call(lambda: [aligner.align(frames, u.words) for u, frames in clips], 1)
    rows.append(_beside("Five-minute recording: alignment", long, short, _in_place(aligner, clips)))
    peak = re.findall(r"VmHWM:\s*(\d+) kB", Path("/proc/self/status").read_text())[0]
    return [*rows, memory("Five-minute recording: peak of the whole process", 1024 * int(peak))]


def _iterate(models: ModelSet, clips: Sequence[Clip]) -> tuple[float, float]:
    """The CPU time of an iteration, and the log-likelihood a frame."""
    data = TranscribedDataset(speech_of(clips))
    fit = accumulate(models, data).fit
    cpu = cpu_a_call(lambda: update(models, accumulate(models, data)), 1)
    return cpu, fit.log_likelihood / fit.frames


def _in_place(aligner: Aligner, clips: Sequence[Clip]) -> Check:
    """Each word's phones should be found within the utterance that the word came from."""
    utterance, frames = joined(clips)
    alignment = aligner.align(frames, utterance.words)
    assert alignment is not None
    numbers = np.arange(len(clips))
    of_word = np.repeat(numbers, [len(clip.utterance.words) for clip in clips])
    of_frame = np.repeat(numbers, [len(clip.frames) for clip in clips])
    spoken = [(s.word, (s.start + s.end) // 2) for s in alignment.segments if s.word is not None]
    share = float(np.mean([of_word[word] == of_frame[middle] for word, middle in spoken]))
    return Check(f"{share:.1%} of phones in their own utterance", share > 0.97)


def _beside(work: str, long: float, short: float, check: Check) -> Row:
    peer = f"as utterances {duration(short)}"
    return Row(work, duration(long), peer, f"{long / short:.1f}× as long", check=check)
