import numpy as np
import pytest
import soundfile
from corpora import prepared, rows_of, skips_of, write_table, write_wav

from hmmdiv.corpus.recordings import Unusable, frames_in, probe
from hmmdiv.features.framing import Framing


@pytest.mark.parametrize("kind", ["WAV", "AIFF", "FLAC", "NIST", "OGG", "MP3", "W64", "RF64"])
def test_a_cut_file_is_caught_whatever_its_name_says(tmp_path, kind):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.random.default_rng(0).normal(0, 0.1, 48000), 16000, format=kind)
    assert probe(str(path)) == (3.0, 16000, 1)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 3 // 4])
    with pytest.raises(Unusable, match="cut short"):
        probe(str(path))


def test_a_wav_written_to_a_pipe_is_whole(tmp_path):
    content = write_wav(tmp_path / "a.wav").read_bytes()
    (tmp_path / "a.wav").write_bytes(content[:40] + b"\x00\xf0\xff\x7f" + content[44:])
    assert probe(str(tmp_path / "a.wav")).seconds == 0.5


def test_shorten_is_refused_with_the_command_that_converts_it(tmp_path):
    header = b"NIST_1A\n   1024\nsample_coding -s26 pcm,embedded-shorten-v2.00\nend_head\n"
    (tmp_path / "a.sph").write_bytes(header.ljust(2000))
    with pytest.raises(Unusable, match="sph2pipe -f wav"):
        probe(str(tmp_path / "a.sph"))


def test_frames_are_counted_as_the_front_end_counts_them():
    for samples in range(400, 4000):
        assert frames_in(round(samples / 16000, 6)) == Framing.at(16000).frames(samples)


def test_each_unusable_recording_is_skipped_with_its_kind(tmp_path):
    rows = rows_of([6, 6], utterances=8)
    rows[4] |= {"channel": 2}
    rows[5] |= {"start": 100, "end": 400}
    rows[6] |= {"start": 0.1, "end": 0.7}
    corpus = write_table(tmp_path, rows) | {"max_skipped": 1}
    (tmp_path / "s0/u0.wav").unlink()
    (tmp_path / "s0/u1.wav").write_bytes(b"")
    (tmp_path / "s0/u2.wav").write_text("not sound at all, but text")
    write_wav(tmp_path / "s0/u3.wav", seconds=0.02)
    write_wav(tmp_path / "s0/u7.wav", rate=8000)
    result = prepared(corpus)
    assert [*skips_of(result).values()] == [
        *("missing recording", "empty recording", "unreadable recording"),
        *("shorter than one window", "bad channel", "bad times"),
    ]
    assert (result.groups["6"][0].end, result.groups["6"][0].seconds) == (0.5, 0.4)
    assert result.findings.sources[str(tmp_path / "s0/u0.wav")][0] == -1
    assert "u7.wav is sampled at 8000 Hz" in "".join(result.findings.describe_others(None))


NOISE = np.random.default_rng(0).normal(0, 0.1, 160000)


@pytest.mark.parametrize("kind", ["FLAC", "OGG", "MP3"])
def test_damage_in_the_middle_is_caught(tmp_path, kind):
    path = tmp_path / "a"
    soundfile.write(path, NOISE, 16000, format=kind)
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 3000] = bytes(3000)
    path.write_bytes(content)
    with pytest.raises(Unusable, match="Copy it again"):
        probe(str(path))


@pytest.mark.parametrize("value", [np.nan, np.inf, -1e20])
def test_samples_that_the_front_end_refuses_are_caught(tmp_path, value):
    soundfile.write(tmp_path / "a.wav", np.r_[NOISE, value, NOISE], 16000, "FLOAT")
    with pytest.raises(Unusable, match="damaged recording"):
        probe(str(tmp_path / "a.wav"))


def test_a_rate_that_the_front_end_refuses_is_caught(tmp_path):
    soundfile.write(tmp_path / "a.wav", NOISE, 1000)
    with pytest.raises(Unusable, match="1 channel at 1000 Hz"):
        probe(str(tmp_path / "a.wav"))


@pytest.mark.parametrize("rate", [16000, 44100])
@pytest.mark.parametrize("mode", ["VARIABLE", "CONSTANT"])
@pytest.mark.parametrize("order", [1, -1])
def test_an_mp3_is_never_read_short(tmp_path, rate, mode, order):
    path, samples = tmp_path / "a.mp3", np.r_[NOISE[:rate], np.zeros(2 * rate)][::order]
    soundfile.write(path, samples, rate, bitrate_mode=mode, compression_level=0.3)
    content = path.read_bytes()
    path.write_bytes(content + b"TAG" + bytes(125))
    assert probe(str(path)).seconds == 3
    # The first frame holds only the length.
    path.write_bytes(content[content.index(content[:2], 4) :])
    assert 3 <= probe(str(path)).seconds < 3.1


def test_joined_mp3s_and_a_cut_one_behind_a_tag_are_caught(tmp_path):
    path = tmp_path / "a.mp3"
    soundfile.write(path, NOISE, 16000)
    content = b"ID3\3\0\0\0\0\2\1" + bytes(257) + path.read_bytes()
    path.write_bytes(content)
    assert probe(str(path)).seconds == 10
    for faulty, message in ((content * 2, "convert it"), (content[:-2000], "cut short")):
        path.write_bytes(faulty)
        with pytest.raises(Unusable, match=message):
            probe(str(path))


def test_recordings_and_segments_with_no_sound_are_skipped(tmp_path):
    speech, zeros = NOISE[:8000], np.zeros(8000)
    recordings = {
        "zeros": (zeros, {}, "silent recording"),
        "constant": (zeros + 0.2, {}, "silent recording"),
        "dither": (np.sign(speech) / 32768, {}, "silent recording"),
        "opposed": (np.c_[speech, -speech], {}, "channels cancel"),
        "nearly-opposed": (np.c_[speech, NOISE[-8000:] / 1000 - speech], {}, "channels cancel"),
        "dead-channel": (np.c_[zeros, speech], {"channel": 1}, "silent recording"),
        "silent-segment": (np.r_[speech, zeros], {"start": 0.5, "end": 1}, "silent recording"),
        "chosen": (np.c_[speech, -speech], {"channel": 2}, None),
        "one-sided": (np.c_[zeros, speech], {}, None),
        "quiet": (speech / 1000, {}, None),
        "long-pause": (np.r_[speech, np.zeros(160000)], {}, None),
    }
    rows = rows_of([6, 6])
    for name, (samples, columns, _) in recordings.items():
        soundfile.write(tmp_path / f"{name}.wav", samples, 16000)
        rows.append(rows[0] | {"audio": f"{name}.wav", "utterance": name} | columns)
    result = prepared(write_table(tmp_path, rows) | {"max_skipped": 1})
    assert skips_of(result) == {name: kind for name, (*_, kind) in recordings.items() if kind}
    reasons = {entry.name: reason for entry, _, reason in result.findings.skipped}
    assert "channel 2 with corpus.channel" in reasons["dead-channel"]
    assert "no sound from 0.5 to 1 s" in reasons["silent-segment"]
