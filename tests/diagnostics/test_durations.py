import numpy as np
import pytest
from scipy.stats import nbinom

from hmmdiv.diagnostics.aligned import stretches
from hmmdiv.diagnostics.durations import LONGEST, DurationHistogram
from hmmdiv.inference.align import Alignment, Segment
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import ModelSet
from hmmdiv.model.topology import SELF_LOOP, left_to_right
from hmmdiv.settings.recipe import ModelSettings

MODELS = ModelSet(
    Mixtures(np.ones((3, 1)), np.zeros((3, 1, 1)), np.ones((3, 1, 1))),
    {
        "a": left_to_right(ModelSettings(states=2, chain=2), 0),
        "sil": left_to_right(ModelSettings(states=1), 2),
    },
)
ALIGNMENT = Alignment(
    [
        *(Segment("sil", 0, 3, None), Segment("a", 3, 8, 0), Segment("a", 8, 13, 0)),
        *(Segment("sp", 13, 14, None), Segment("a", 14, 214, 1), Segment("sil", 214, 220, None)),
    ],
    np.repeat([2, 0, 1, 0, 1, 2, 0, 1, 2], [3, 2, 3, 2, 3, 1, 50, 150, 6]),
    0.0,
)


def test_a_tied_chain_lasts_a_negative_binomial_time_and_long_tokens_are_kept():
    phones, frames, probabilities, tokens = zip(
        *DurationHistogram(MODELS, [ALIGNMENT]).durations(), strict=True
    )
    assert set(phones) == {"a"} and sum(probabilities) == pytest.approx(1)
    assert probabilities == pytest.approx(nbinom.pmf(frames, 4, 1 - SELF_LOOP, loc=4), abs=1e-12)
    assert {f: n for f, n in zip(frames, tokens, strict=True) if n} == {5: 2, LONGEST: 1}


def test_tied_copies_are_one_state():
    half, visits = pytest.approx(0.5), pytest.approx(2 / (1 - SELF_LOOP))
    assert list(DurationHistogram(MODELS, [ALIGNMENT]).states()) == [
        ("a", 1, half, visits, 3, 54),
        ("a", 2, half, visits, 3, 156),
    ]


def test_a_pause_ends_a_stretch():
    assert list(stretches(ALIGNMENT)) == [slice(3, 13), slice(14, 214)]
