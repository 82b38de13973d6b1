import pytest

from hmmdiv.corpus.pipes import piped_file


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sph2pipe -f wav x.sph |", ("x.sph", None)),
        ("/opt/tools/sph2pipe -f wav -p -c 2 /d/x.sph|", ("/d/x.sph", 2)),
        ("flac -c -d -s 'my dir/x.flac' |", ("my dir/x.flac", None)),
        ("sox x.mp3 -t wav -r 16000 -b 16 -c 1 - |", ("x.mp3", None)),
        ("sox x.wav -t wav - remix 2 |", ("x.wav", 2)),
        ("ffmpeg -i x.mp3 -f wav -ar 16000 -ab 16 -ac 1 - |", ("x.mp3", None)),
    ],
)
def test_a_plain_conversion_is_its_file(command, expected):
    assert piped_file(command) == expected


@pytest.mark.parametrize(
    "command",
    [
        "sox x.wav -t wav - speed 0.9 |",
        "sox a.wav b.wav -t wav - |",
        "sph2pipe -f wav -t 1:2 x.sph |",
        "sph2pipe -f wav x.sph | sox -t wav - -t wav - vol 2 |",
        "cat $DATA/x.wav |",
        "python make.py x |",
    ],
)
def test_a_command_that_may_change_the_sound_is_not(command):
    assert piped_file(command) is None
