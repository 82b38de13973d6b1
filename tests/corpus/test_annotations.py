import pytest

from hmmdiv.corpus.annotations import pair_files, utterances_beside
from hmmdiv.errors import InputError

CHAT = "@Media:\t{}, audio\n*CHI:\tone . \x150_900\x15\n"


@pytest.mark.parametrize("suffix", ["m4a", "webm", "MP4", "aac"])
def test_what_phones_and_browsers_record_is_a_recording(tmp_path, suffix):
    assert pair_files(tmp_path, [f"a.{suffix}", "a.txt"], None) == [("a", f"a.{suffix}", "a.txt")]


def test_plain_text_comes_first_unless_a_tier_is_named(tmp_path):
    (tmp_path / "a.1.LAB").write_text("the\ncat")
    (tmp_path / "a.1.cha").write_text(CHAT.format("a.1"))
    assert utterances_beside(tmp_path / "a.1.wav", None) == [(None, None, "the\ncat")]
    assert utterances_beside(tmp_path / "a.1.wav", "CHI") == [(0, 0.9, "one .")]
    with pytest.raises(InputError, match=r"a\.wav has no transcript"):
        utterances_beside(tmp_path / "a.wav", None)


def test_a_transcript_of_another_name_goes_with_the_recording_that_it_links(tmp_path):
    for name in ("zoom 1.wav", "zoom 2.wav"):
        (tmp_path / name).touch()
    (tmp_path / "visit.cha").write_text(CHAT.format("zoom 1"))
    (tmp_path / "other.eaf").write_text(
        '<ANNOTATION_DOCUMENT><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///x/zoom%202.wav"/>'
        "</HEADER></ANNOTATION_DOCUMENT>"
    )
    pairs = pair_files(tmp_path, sorted(path.name for path in tmp_path.iterdir()), None)
    assert [pair[1:] for pair in pairs] == [
        ("zoom 1.wav", "visit.cha"),
        ("zoom 2.wav", "other.eaf"),
    ]
    assert utterances_beside(tmp_path / "zoom 1.wav", None) == [(0, 0.9, "one .")]
