import io
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
import scipy.signal
import soundfile
import soxr

from hmmdiv.errors import InputError
from hmmdiv.features.audio import read_audio
from hmmdiv.files.sound import opening

RATE = 48000
FRAGMENTED = {"movflags": "frag_keyframe+empty_moov"}
# The container, the codec, the muxer's options, and the priming samples that it cannot declare.
FORMATS = {
    "m4a": ("ipod", "aac", {}, 0),
    "lossless m4a": ("ipod", "alac", {}, 0),
    "fragmented mp4": ("mp4", "aac", FRAGMENTED, 1024),
    "aac": ("adts", "aac", {}, 1024),
    "webm": ("webm", "libopus", {}, 0),
    "webm with no duration": ("webm", "libopus", {"live": "1"}, 0),
    "opus": ("ogg", "libopus", {}, 0),
    "mp3": ("mp3", "libmp3lame", {}, 0),
}


@pytest.fixture(scope="module")
def speech(tiny):
    parts = [soundfile.read(tiny / f"u{n}.wav", dtype="float32")[0] for n in (1, 2, 3)]
    return soxr.resample(np.concatenate(parts), 16000, RATE)


def encoded(samples, name, gap=0):
    """A file's bytes. The second half's times are `gap` samples late."""
    kind, codec, options, _ = FORMATS[name]
    with av.open(content := io.BytesIO(), "w", kind, options=options) as container:
        stream = container.add_stream(codec, RATE, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.rate, frame.pts = RATE, 0
        for packet in [*stream.encode(frame), *stream.encode(None)]:
            if packet.pts > len(samples) // 2:
                packet.pts = packet.dts = packet.pts + gap
            container.mux(packet)
    return content.getvalue()


@pytest.mark.parametrize("name", FORMATS)
def test_a_recording_is_read_whole_and_in_time(tmp_path, speech, name):
    (tmp_path / "a.wav").write_bytes(encoded(speech, name))
    samples, rate = read_audio(tmp_path / "a.wav")
    samples = samples[FORMATS[name][3] :]
    assert rate == RATE and 0 <= len(samples) - len(speech) < 1024
    assert abs(scipy.signal.correlate(samples, speech).argmax() - (len(speech) - 1)) <= 1
    assert np.corrcoef(samples[: len(speech)], speech)[0, 1] > 0.9


@pytest.mark.parametrize("name", [*FORMATS, "vorbis"])
def test_segments_equal_the_whole_and_cost_one_decoding(tmp_path, speech, name, monkeypatch, capfd):
    path = tmp_path / "a"
    if name == "vorbis":
        soundfile.write(path, speech, RATE, format="OGG")
    else:
        path.write_bytes(encoded(speech, name))
    whole = read_audio(path)[0]
    decodings, decode = [], opening._decoding
    monkeypatch.setattr(opening, "_decoding", lambda *a: decodings.append(1) or decode(*a))
    starts = np.random.default_rng(0).integers(0, len(speech) - RATE, 20)
    with ThreadPoolExecutor(3) as threads:
        parts = threads.map(lambda start: read_audio(path, start / RATE, start / RATE + 1), starts)
    for start, (part, _) in zip(starts, parts, strict=True):
        np.testing.assert_array_equal(part, whole[start : start + RATE])
    assert len(decodings) == 1
    assert not capfd.readouterr().err


def test_a_replaced_file_is_decoded_again(tmp_path, speech):
    for samples in (speech, -speech[:RATE]):
        (tmp_path / "a").write_bytes(encoded(samples, "lossless m4a"))
        np.testing.assert_allclose(read_audio(tmp_path / "a", 0, 1)[0], samples[:RATE], atol=1e-4)


@pytest.mark.parametrize("name", ["m4a", "fragmented mp4", "aac", "webm", "mp3"])
def test_a_cut_file_is_refused(tmp_path, speech, name):
    content = encoded(speech, name)
    (tmp_path / "a").write_bytes(content[: len(content) * 2 // 3])
    with pytest.raises(InputError, match="cut short"):
        read_audio(tmp_path / "a")


def test_a_hole_in_a_stream_is_named_since_later_times_would_be_wrong(tmp_path, speech):
    (tmp_path / "a").write_bytes(encoded(speech, "webm with no duration", gap=RATE))
    with pytest.raises(InputError, match="has no samples from"):
        read_audio(tmp_path / "a")


@pytest.mark.parametrize("sound", [True, False])
def test_a_video_is_read_by_its_sound_track(tmp_path, speech, sound):
    with av.open(tmp_path / "a.mp4", "w") as container:
        video = container.add_stream("mpeg4", 1, width=16, height=16)
        if sound:
            audio = container.add_stream("aac", RATE, layout="mono")
            frame = av.AudioFrame.from_ndarray(speech[None, :RATE], "flt", "mono")
            frame.rate, frame.pts = RATE, 0
            container.mux([*audio.encode(frame), *audio.encode(None)])
        for _ in range(3):
            container.mux(video.encode(av.VideoFrame(16, 16)))
        container.mux(video.encode(None))
    if sound:
        assert len(read_audio(tmp_path / "a.mp4")[0]) == RATE
    else:
        with pytest.raises(InputError, match="no sound track"):
            read_audio(tmp_path / "a.mp4")


def test_a_playlist_is_not_followed(tmp_path, speech, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b.aac").write_bytes(encoded(speech, "aac"))
    (tmp_path / "a.m4a").write_text("ffconcat version 1.0\nfile b.aac\n")
    with pytest.raises(InputError, match="not audio that can be read"):
        read_audio("a.m4a")


def test_a_recording_past_the_limit_is_refused(tmp_path, speech, monkeypatch):
    monkeypatch.setattr(opening, "MAX_DECODED_BYTES", speech.nbytes // 2)
    (tmp_path / "a").write_bytes(encoded(speech, "mp3"))
    with pytest.raises(InputError, match="decodes to over"):
        read_audio(tmp_path / "a")


def test_opus_is_in_time_though_its_webm_understates_the_delay(tmp_path, speech):
    content = encoded(speech, "webm with no duration")
    right, short = (b"\x56\xaa\x83" + ns.to_bytes(3) for ns in (6_500_000, 2_166_667))
    assert right in content
    (tmp_path / "right").write_bytes(content)
    (tmp_path / "short").write_bytes(content.replace(right, short))
    np.testing.assert_array_equal(*(read_audio(tmp_path / name)[0] for name in ("right", "short")))


def test_an_unknown_codec_is_named(tmp_path, speech):
    (tmp_path / "a").write_bytes(encoded(speech, "webm").replace(b"A_OPUS", b"A_NONE"))
    with pytest.raises(InputError, match="unknown codec"):
        read_audio(tmp_path / "a")
