import shutil

import pytest
from corpora import errors_of, prepared, rows_of, write_table, write_wav

REFUSAL = "one recording under two speakers"


def two_speakers(tmp_path, first, second):
    write_wav(tmp_path / "talk.wav", seconds=3, channels=2)
    (tmp_path / "link.wav").symlink_to("talk.wav")
    rows = [row | {"audio": "talk.wav", "utterance": row["speaker"]} for row in rows_of([6, 6], 1)]
    return write_table(tmp_path, [rows[0] | first, rows[1] | second])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({}, {}),
        ({}, {"audio": "./talk.wav"}),
        ({}, {"audio": "link.wav", "text": "the cat"}),
        ({}, {"start": 1, "end": 2}),
        ({"channel": 1}, {}),
        ({"start": 1, "end": 2}, {"start": 1.01, "end": 2}),
    ],
)
def test_the_same_speech_under_two_speakers_is_refused(tmp_path, first, second):
    assert REFUSAL in errors_of(two_speakers(tmp_path, first, second))


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"channel": 1}, {"channel": 2}),
        ({"start": 0, "end": 1.5}, {"start": 1.2, "end": 3}),
        ({"start": 1, "end": 2}, {"start": 1, "end": 2, "text": "the cat"}),
    ],
)
def test_speakers_may_share_a_recording_by_channel_or_in_conversation(tmp_path, first, second):
    assert not errors_of(two_speakers(tmp_path, first, second))


def test_a_copy_under_another_speaker_is_named_and_a_near_copy_is_not(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6, 6], utterances=1))
    shutil.copy(tmp_path / "s0/u0.wav", tmp_path / "s1/u0.wav")
    edited = bytearray((tmp_path / "s0/u0.wav").read_bytes())
    edited[5000] ^= 1
    (tmp_path / "s2/u0.wav").write_bytes(edited)
    (warning,) = prepared(corpus).findings.warnings["one recording copied to two speakers"]
    assert 'of "s1" is a copy of that of "s0"' in warning
