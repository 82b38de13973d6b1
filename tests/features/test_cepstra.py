import librosa
import numpy as np
import pytest
import scipy.signal
import soundfile
from hypothesis import given
from hypothesis import strategies as st

import hmmdiv


def htk_features(path):
    return np.fromfile(path, ">f4", offset=12).reshape(-1, 39)


@pytest.fixture(scope="module")
def speech(tiny):
    return soundfile.read(tiny / "u1.wav")[0]


@pytest.mark.parametrize("dtype", ["float64", "float32", "int16", "int32"])
def test_features_equal_hcopys_whatever_the_sample_type(tiny, dtype):
    for number in range(1, 7):
        features = hmmdiv.mfcc(*soundfile.read(tiny / f"u{number}.wav", dtype=dtype))
        assert features.dtype == np.float32 and features.flags.c_contiguous
        np.testing.assert_allclose(features, htk_features(tiny / f"u{number}.mfc"), atol=1e-3)


@pytest.mark.parametrize("rate", [16000, 22050])
def test_librosa_convention_equals_librosas_own(speech, rate):
    # The stretch of digital silence reaches librosa's 80 dB floor.
    signal = np.concatenate([speech, np.zeros(2000), speech])
    framing = {"n_fft": rate // 40, "hop_length": rate // 100, "window": "hamming", "center": False}
    statics = librosa.feature.mfcc(y=signal, sr=rate, n_mfcc=13, n_mels=26, **framing)
    deltas = librosa.feature.delta(statics, width=5, mode="nearest")
    accelerations = librosa.feature.delta(deltas, width=5, mode="nearest")
    expected = np.vstack([statics - statics.mean(axis=1, keepdims=True), deltas, accelerations]).T
    features = hmmdiv.mfcc(signal, rate, convention="librosa", sample_rate=rate)
    np.testing.assert_allclose(features, expected, atol=2e-3)


def test_channels_are_averaged(speech):
    noise = np.random.default_rng(0).normal(0, 0.1, len(speech))
    stereo = np.column_stack([speech + noise, speech - noise])
    np.testing.assert_allclose(hmmdiv.mfcc(stereo, 16000), hmmdiv.mfcc(speech, 16000), atol=2e-3)


def test_unsigned_samples_are_centred_on_half_their_range(speech):
    signed = np.round(speech * 127).astype(np.int8)
    unsigned = (signed.astype(int) + 128).astype(np.uint8)
    np.testing.assert_array_equal(hmmdiv.mfcc(unsigned, 16000), hmmdiv.mfcc(signed / 128, 16000))


def test_another_rate_is_resampled(speech):
    expected = hmmdiv.mfcc(speech, 16000)
    features = hmmdiv.mfcc(scipy.signal.resample(speech, 3 * len(speech)), 48000)
    assert np.abs(features - expected).mean() < 0.02 * np.abs(expected).mean()


@given(
    length=st.integers(0, 2000) | st.integers(20000, 22000),
    level=st.sampled_from([0, 1e-30, 1e-4, 1, 2.0**32]),
    convention=st.sampled_from(["htk", "librosa"]),
    deltas=st.integers(0, 2),
)
def test_silent_clipped_and_short_recordings_give_finite_frames(length, level, convention, deltas):
    square_wave = level * np.sign(np.sin(np.arange(length) / 9))
    features = hmmdiv.mfcc(square_wave, 16000, convention=convention, deltas=deltas)
    assert features.shape == (len(range(400, length + 1, 160)), 13 * (1 + deltas))
    assert np.isfinite(features).all()


def test_a_warp_undoes_a_scaling_of_the_spectrum():
    def two_vowels(scale):
        time = np.arange(4000) / 16000
        vowels = [(500, 1500, 2500), (300, 2200, 3000)]
        tones = [sum(np.sin(2 * np.pi * scale * f * time) for f in vowel) for vowel in vowels]
        return np.concatenate(tones) / 4 + np.random.default_rng(0).normal(0, 0.01, 8000)

    adult, child = hmmdiv.mfcc(two_vowels(1), 16000), two_vowels(1.25)
    warps = [0.7, 0.75, 0.8, 0.85, 0.9, 1, 1.25]
    errors = [np.abs(hmmdiv.mfcc(child, 16000, warp=warp) - adult).mean() for warp in warps]
    assert warps[np.argmin(errors)] == 0.8


@pytest.mark.parametrize(
    ("samples", "options", "message"),
    [
        (np.zeros((2, 1000)), {}, "transpose"),
        (np.zeros((9, 9, 9)), {}, "shape"),
        (np.full(1000, np.nan), {}, "NaN"),
        (np.full(1000, 1e300), {}, "full scale"),
        (np.zeros(1000, np.int64), {}, "int64"),
        (np.zeros(1000), {"rate": 16}, "samples a second"),
        (np.zeros(1000), {"convention": "kaldi"}, "librosa"),
        (np.zeros(1000), {"deltas": 3}, "0, 1 or 2"),
        (np.zeros(1000), {"warp": 0}, "warp is 0"),
    ],
)
def test_wrong_arguments_are_named(samples, options, message):
    with pytest.raises(hmmdiv.InputError, match=message):
        hmmdiv.mfcc(samples, **{"rate": 16000, **options})
