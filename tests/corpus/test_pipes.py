import pytest

from hmmdiv.corpus.pipes import Conversion, parse_pipe


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sph2pipe -f wav x.sph |", Conversion("x.sph")),
        ("/opt/tools/sph2pipe -f wav -p -c 2 /d/x.sph|", Conversion("/d/x.sph", 2)),
        ("flac  -c -d -s 'my  dir/x.flac' |", Conversion("my  dir/x.flac")),
        ("sox x.mp3 -t wav -r 16000 -b 16 -c 1 - |", Conversion("x.mp3", None, True, 16000)),
        ("sox x.wav -t wav -c 1 - remix 2 |", Conversion("x.wav", 2)),
        ("sox x.wav -r 22.05k -t wav - 2>/dev/null |", Conversion("x.wav", rate=22050)),
        ("sox x.wav -t wav - rate 8k rate -v 16k |", Conversion("x.wav", rate=8000)),
        ("sox -c 1 -t wavpcm -e signed-integer x.wav -t wavpcm - |", Conversion("x.wav")),
        ("sox -r 8000 x.wav -t wav - |", Conversion("x.wav", assumed_rate=8000)),
        ("cat x | sox -t wav - -c 1 -t wav - rate 16000 |", Conversion("x", None, True, 16000)),
        ("sph2pipe -c 2 x | sox - -c 1 -r 8k -t wav - |", Conversion("x", 2, False, 8000)),
        ("sox x -r 8k -t wav - | sox - -r 16k -t wav - |", Conversion("x", rate=8000)),
        ("ffmpeg -i x -f wav -ar 16000 -ab 16 -ac 1 - |", Conversion("x", None, True, 16000)),
        ("ffmpeg -y -i x.mp4 -vn -f wav pipe: </dev/null |", Conversion("x.mp4")),
    ],
)
def test_a_plain_conversion_is_its_file(command, expected):
    assert parse_pipe(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "sox x.wav -t wav - speed 0.9 |",
        "sox a.wav b.wav -t wav - |",
        "sph2pipe -f wav -t 1:2 x.sph |",
        "sph2pipe -f wav x.sph | sox -t wav - -t wav - vol 2 |",
        "sox x.wav -t gsm - | sox -t gsm - -t wav - |",
        "sox x.wav -b 8 -t wav - |",
        "sox x.wav -t wav - remix 2 remix 1 |",
        "sox x.wav -r 100 -t wav - |",
        "cat x.wav | sox -r 8000 - -t wav - |",
        "cat x.wav | cat y.wav |",
        "sox - -t wav - |",
        "cat $DATA/x.wav |",
        "python make.py x |",
    ],
)
def test_a_command_that_may_change_the_sound_is_not(command):
    assert parse_pipe(command) is None
