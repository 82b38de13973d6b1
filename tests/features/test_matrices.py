import numpy as np
import pytest

import hmmdiv
from hmmdiv.features.matrices import mel_filterbank


# c7 to c12 of the fourth frame, as HCopy 3.4.1 gives them for the same sweep.
@pytest.mark.parametrize(
    ("rate", "expected"),
    [
        (22050, [-13.743, -3.242, 6.724, -1.843, 2.242, -2.819]),
        (24000, [-3.483, -10.836, 9.265, -1.814, 2.192, -0.993]),
        (32000, [27.594, -14.599, -3.808, 6.815, -2.256, 2.09]),
        (44100, [20.385, 15.823, -16.048, -0.858, 5.668, -1.981]),
        (48000, [11.74, 21.931, -12.717, -6.102, 6.224, -0.857]),
    ],
)
def test_features_equal_hcopys_where_it_rounds_the_sample_period(rate, expected):
    seconds = np.arange(rate // 10) / rate
    sweep = np.round(9000 * np.sin(2 * np.pi * 45000 * seconds * seconds)).astype(np.int16)
    features = hmmdiv.mfcc(sweep, rate, sample_rate=rate)
    np.testing.assert_allclose(features[3, 6:12], expected, atol=3e-3)


@pytest.mark.parametrize(("rate", "same"), [(8000, True), (16000, True), (44100, False)])
def test_the_exact_rate_matters_only_where_the_period_is_rounded(rate, same):
    exact = mel_filterbank("htk", rate, exact_rate=True)
    assert np.array_equal(exact, mel_filterbank("htk", rate)) == same
