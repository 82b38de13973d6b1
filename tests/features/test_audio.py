import numpy as np
import pytest
import soundfile

from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio, require_audible


@pytest.fixture(scope="module")
def speech(tiny):
    return soundfile.read(tiny / "u1.wav", dtype="float32")[0]


@pytest.mark.parametrize("name", ["a.wav", "a.raw", "é b"])
@pytest.mark.parametrize(
    ("container", "encoding", "error"),
    [
        *(("WAV", encoding, 0) for encoding in ("PCM_16", "PCM_24", "PCM_32", "FLOAT", "DOUBLE")),
        ("FLAC", "PCM_16", 0),
        ("NIST", "PCM_16", 0),
        ("WAV", "PCM_U8", 0.1),
        ("WAV", "ULAW", 0.03),
        ("MP3", "MPEG_LAYER_III", 0.2),
        ("OGG", "VORBIS", 0.2),
    ],
)
def test_every_encoding_gives_the_same_samples(tmp_path, speech, name, container, encoding, error):
    soundfile.write(tmp_path / name, speech, 16000, encoding, format=container)
    for start, end, expected in [(None, None, speech), (0.25, 0.75, speech[4000:12000])]:
        samples, rate = read_audio(tmp_path / name, start, end)
        assert rate == 16000
        assert np.linalg.norm(samples - expected) <= error * np.linalg.norm(expected)


def test_a_channel_is_chosen_or_all_are_mixed(tmp_path, speech):
    path = tmp_path / "stereo.wav"
    soundfile.write(path, np.column_stack([0 * speech, speech]), 16000)
    np.testing.assert_array_equal(read_audio(path, channel=2)[0], speech)
    np.testing.assert_array_equal(read_audio(path)[0], speech / 2)
    with pytest.raises(InputError, match="no channel 3"):
        read_audio(path, channel=3)


def test_a_span_stops_at_the_recordings_end(tiny, speech):
    np.testing.assert_array_equal(read_audio(tiny / "u1.wav", 0.5, 99)[0], speech[8000:])
    assert len(read_audio(tiny / "u1.wav", 98, 99)[0]) == 0


def test_an_unreadable_recording_is_named(tmp_path, speech):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "text.wav").write_text("not audio" * 100)
    soundfile.write(tmp_path / "nan.wav", speech * np.nan, 16000, "FLOAT")
    soundfile.write(tmp_path / "cut.flac", speech, 16000)
    (tmp_path / "cut.flac").write_bytes((tmp_path / "cut.flac").read_bytes()[:9000])
    for name in ("missing.wav", "empty.wav", "text.wav", "nan.wav", "cut.flac"):
        with pytest.raises(InputError, match=name):
            read_audio(tmp_path / name)


def test_a_recording_with_no_sound_is_refused_as_a_file_and_as_samples(tmp_path, speech):
    for samples, message in [(0 * speech, "no sound"), (np.c_[speech, -speech], "cancel")]:
        soundfile.write(tmp_path / "a.wav", samples, 16000)
        with pytest.raises(InputError, match=rf"a\.wav .*{message}"):
            read_audio(tmp_path / "a.wav")
        with pytest.raises(InputError, match=message):
            require_audible(samples, 16000)
    np.testing.assert_array_equal(read_audio(tmp_path / "a.wav", channel=1)[0], speech)


def test_a_rate_is_lowered_and_never_raised(tmp_path):
    low, high = (0.3 * np.sin(2 * np.pi * hertz * np.arange(16000) / 16000) for hertz in (500, 6e3))
    soundfile.write(tmp_path / "a.wav", low + high, 16000)
    samples, rate = read_audio(tmp_path / "a.wav", rate=8000)
    assert rate == 8000
    np.testing.assert_allclose(samples[200:-200], low[::2][200:-200], atol=1e-3)
    assert read_audio(tmp_path / "a.wav", rate=44100)[1] == 16000
