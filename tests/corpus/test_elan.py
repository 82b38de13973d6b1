import pytest

from hmmdiv.corpus.annotations import utterances_beside
from hmmdiv.errors import InputError


def aligned(name, first, last, text):
    return (
        f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{name}" TIME_SLOT_REF1="{first}" '
        f'TIME_SLOT_REF2="{last}"><ANNOTATION_VALUE>{text}</ANNOTATION_VALUE>'
        "</ALIGNABLE_ANNOTATION></ANNOTATION>"
    )


def referring(name, parent, text):
    return (
        f'<ANNOTATION><REF_ANNOTATION ANNOTATION_ID="{name}" ANNOTATION_REF="{parent}">'
        f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></REF_ANNOTATION></ANNOTATION>"
    )


def write(tmp_path, media=""):
    (tmp_path / "a.eaf").write_text(
        f"""<?xml version="1.0" encoding="UTF-8"?>
        <ANNOTATION_DOCUMENT><HEADER TIME_UNITS="milliseconds">{media}</HEADER><TIME_ORDER>
        <TIME_SLOT TIME_SLOT_ID="t1" TIME_VALUE="500"/><TIME_SLOT TIME_SLOT_ID="t2"/>
        <TIME_SLOT TIME_SLOT_ID="t3" TIME_VALUE="2000"/>
        <TIME_SLOT TIME_SLOT_ID="t4" TIME_VALUE="3000"/></TIME_ORDER>
        <TIER TIER_ID="default"/>
        <TIER TIER_ID="speech">{aligned("a1", "t1", "t3", "thé &amp; dog")}
          {aligned("a2", "t3", "t4", "")}</TIER>
        <TIER TIER_ID="words" PARENT_REF="speech">
          {aligned("a3", "t1", "t2", "the")}{aligned("a4", "t2", "t3", "dog")}</TIER>
        <TIER TIER_ID="tokens" PARENT_REF="speech">
          {referring("a5", "a1", "the")}{referring("a6", "a1", "dog")}</TIER>
        </ANNOTATION_DOCUMENT>""",
        "utf-8",
    )
    return tmp_path / "a.wav"


def test_the_only_independent_tier_needs_no_name(tmp_path):
    assert utterances_beside(write(tmp_path), None) == [(0.5, 2, "thé & dog")]


@pytest.mark.parametrize("tier", ["words", "tokens"])
def test_parts_with_no_times_of_their_own_are_joined(tmp_path, tier):
    assert utterances_beside(write(tmp_path), tier) == [(0.5, 2, "the dog")]


def test_times_move_by_the_offset_of_the_recording_that_is_used(tmp_path):
    media = (
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/lab/a.mp4" TIME_ORIGIN="9000"/>'
        '<MEDIA_DESCRIPTOR MEDIA_URL="file:///C:/lab/a.wav" TIME_ORIGIN="1000"/>'
    )
    audio = write(tmp_path, media)
    assert utterances_beside(audio, None)[0][:2] == (1.5, 3)
    with pytest.raises(InputError, match="start at different times"):
        utterances_beside(audio.with_suffix(".flac"), None)


@pytest.mark.parametrize(
    ("old", "new"), [("</ANNOTATION_DOCUMENT>", ""), ('"500"', '"x"'), ('REF="a1"', 'REF="a5"')]
)
def test_a_damaged_file_is_named(tmp_path, old, new):
    audio, path = write(tmp_path), tmp_path / "a.eaf"
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match=r"a\.eaf .*damaged"):
        utterances_beside(audio, None)
