import numpy as np
import pytest
import textbook
from textbook import words_of

from hmmdiv import load_models
from hmmdiv.inference.align import Aligner
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.model.topology import with_pauses


def test_alignments_are_htks(tiny):
    aligner = Aligner(load_models(tiny / "after.mmf"))
    for name, rows in textbook.read_labels(tiny / "aligned.mlf").items():
        words = words_of(*(row[2] for row in rows[1:-1]))
        found = aligner.align(read_features(tiny / f"{name}.mfc"), words)
        assert [segment[:3] for segment in found.segments] == [
            (row[2], int(row[0]) // 100_000, int(row[1]) // 100_000) for row in rows
        ]
        assert found.log_likelihood == pytest.approx(sum(float(row[3]) for row in rows), abs=0.02)


def test_the_pronunciation_that_was_said_is_chosen_and_a_pause_is_found(tiny):
    frames = read_features(tiny / "u1.mfc")
    paused = np.concatenate([frames[:36], frames[3:12], frames[36:]])
    aligner = Aligner(with_pauses(load_models(tiny / "after.mmf")))
    found = aligner.align(paused, words_of("S UW/S IY", "M AA", "M UW S/M IY"))
    assert [(segment.name, segment.word) for segment in found.segments] == [
        *[("sil", None), ("S", 0), ("IY", 0), ("sp", None), ("M", 1), ("AA", 1)],
        *[("M", 2), ("UW", 2), ("S", 2), ("sil", None)],
    ]


def test_too_few_frames_give_no_alignment(tiny):
    frames = read_features(tiny / "u1.mfc")[:8]
    assert Aligner(load_models(tiny / "after.mmf")).align(frames, words_of("S")) is None
