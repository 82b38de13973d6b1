import numpy as np
import pytest
import soundfile

from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio

NOISE = np.random.default_rng(0).integers(-9000, 9000, 16001).astype(np.int16)
WHOLE = NOISE / np.float32(32768)


@pytest.mark.parametrize("stated", ["nothing", "stale", "file", "file less 8"])
@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_32", "FLOAT"])
@pytest.mark.parametrize(
    ("kind", "chunk", "order"), [("WAV", b"data", "little"), ("AIFF", b"SSND", "big")]
)
def test_sound_past_a_wrong_size_is_read(tmp_path, kind, chunk, order, subtype, stated):
    path = tmp_path / "a"
    soundfile.write(path, WHOLE, 16000, subtype, format=kind)
    content = bytearray(path.read_bytes())
    sizes = {"nothing": 0, "stale": 4000, "file": len(content), "file less 8": len(content) - 8}
    at = content.index(chunk) + 4
    content[at : at + 4] = sizes[stated].to_bytes(4, order)
    content[4:8] = (at - 4 + sizes[stated]).to_bytes(4, order)
    path.write_bytes(content)
    np.testing.assert_array_equal(read_audio(path)[0], WHOLE)
    np.testing.assert_array_equal(read_audio(path, 0.5, 0.75)[0], WHOLE[8000:12000])
    assert path.read_bytes() == content


@pytest.mark.parametrize("subtype", ["PCM_16", "PCM_24"])
@pytest.mark.parametrize("tail", [b"iXML\xd0\7\0\0", b"ID3\3\0\0\0\0", b"APETAGEX"])
def test_metadata_after_the_sound_is_not_sound(tmp_path, subtype, tail):
    path = tmp_path / "a.wav"
    soundfile.write(path, NOISE, 16000, subtype)
    path.write_bytes(path.read_bytes() + tail + b"x" * 2000)
    np.testing.assert_array_equal(read_audio(path)[0], WHOLE)


def test_joined_wav_files_are_not_read_as_the_first(tmp_path):
    path = tmp_path / "a.wav"
    soundfile.write(path, NOISE, 16000)
    path.write_bytes(2 * path.read_bytes())
    with pytest.raises(InputError, match="several files joined"):
        read_audio(path)


def test_flac_that_does_not_state_its_length_is_read(tmp_path):
    path = tmp_path / "a.flac"
    soundfile.write(path, NOISE, 16000)
    content = path.read_bytes()
    path.write_bytes(content[:22] + bytes(20) + content[42:])  # No count, and no checksum.
    np.testing.assert_array_equal(read_audio(path)[0], WHOLE)
