import numpy as np
import pytest
import soundfile
import voices

from hmmdiv import mfcc
from hmmdiv.adaptation.speakers import Adapter
from hmmdiv.adaptation.warps import warp_matrix
from hmmdiv.settings.features import FeatureSettings


def test_warps_recover_the_vocal_tract_scales_of_synthetic_speakers():
    models, scales = voices.with_everything()[0].models, voices.recorded()[2]
    warps = {}
    for split in ("train", "test"):
        warps |= Adapter(voices.speech(split)).warps_for(models)
    true, found = np.log([(scales[speaker], warp) for (_, speaker), warp in warps.items()]).T
    assert np.ptp(true) > 0.25
    assert np.polyfit(true, found, 1)[0] == pytest.approx(-1, abs=0.15)
    assert np.std(true + found) < 0.03


@pytest.mark.parametrize("warp", [0.85, 1.15])
def test_the_matrix_comes_close_to_warping_the_filters(tiny, warp):
    samples, rate = soundfile.read(tiny / "u2.wav")
    plain, exact = mfcc(samples, rate), mfcc(samples, rate, warp=warp)
    linear = plain @ warp_matrix(FeatureSettings(), warp)
    assert np.mean((linear - exact) ** 2) < 0.25 * np.mean((plain - exact) ** 2)


def test_a_warp_of_one_changes_nothing():
    np.testing.assert_allclose(warp_matrix(FeatureSettings(deltas=1), 1.0), np.eye(26), atol=1e-9)
