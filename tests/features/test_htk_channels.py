import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from hmmdiv.features.htk_channels import htk_channels
from hmmdiv.features.matrices import fft_size, mel_filterbank


@given(
    rate=st.sampled_from([8000, 11025, 16000, 22050, 44100]) | st.integers(4000, 48000),
    seconds=st.floats(0.03, 1.5),
    warp=st.floats(0.6, 1.6),
)
@example(rate=10240, seconds=0.7, warp=1.0)
def test_channels_equal_those_from_numpys_transform(rate, seconds, warp):
    signal = np.random.default_rng(0).normal(0, 0.1, int(rate * seconds)).astype(np.float32)
    windows = np.lib.stride_tricks.sliding_window_view(32768.0 * signal, rate // 40)[:: rate // 100]
    emphasised = windows - 0.97 * np.column_stack([windows[:, 0], windows[:, :-1]])
    spectra = np.fft.rfft(emphasised * np.hamming(rate // 40), fft_size("htk", rate))
    expected = np.abs(spectra) @ mel_filterbank("htk", rate, warp)
    np.testing.assert_allclose(htk_channels(signal, rate, warp), expected, rtol=1e-3)
