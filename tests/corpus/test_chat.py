import pytest

from hmmdiv.corpus.annotations import read_transcript, utterances_beside
from hmmdiv.errors import InputError

HEADER = """\
@UTF8
@Begin
@Participants:\tMOT Mother,
\tANN Ann Target_Child
@ID:\teng|lab|ANN|2;06.14|female|TD||Target_Child|||
@ID:\teng|lab|MOT|31;|female|||Mother|||
@Media:\ta, audio
"""


def write(tmp_path, lines, encoding="utf-8"):
    text = f"{HEADER}{lines}\n@End\n".replace("•", "\x15")
    (tmp_path / "a.cha").write_text(text, encoding, newline="\r\n")
    return tmp_path / "a.wav"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_target_child_is_read_with_codes_and_without_dependent_lines(tmp_path, encoding):
    lines = "*MOT:\tyes . •0_900•\n*ANN:\t<the d> [/] the\n\tdog . •900_2500•\n%mor:\tn|dog\n\t."
    audio = write(tmp_path, lines, encoding)
    assert utterances_beside(audio, None) == [(0.9, 2.5, "<the d> [/] the dog .")]
    assert utterances_beside(audio, "mot") == [(0, 0.9, "yes .")]


def test_each_participant_has_their_own_name_and_age(tmp_path):
    write(tmp_path, "*MOT:\tyes . •0_900•")
    tiers = [read_transcript(tmp_path / "a.cha", code, "a.wav") for code in (None, "MOT")]
    assert [(t.participant, t.columns["age"]) for t in tiers] == [("Ann", "2;06.14"), ("", "31;")]
    assert not tiers[0].annotations


@pytest.mark.parametrize(
    "lines",
    [
        "*ANN:\tone •500_900• two . •900_2000•",
        '*ANN: one two . •%snd:"a_1"_500_2000•',
        "*ANN:\tone two . •500_2000-•",
        "*ANN:\tone •500_2000•\n*ANN:\ttwo . •500_2000•",
    ],
)
def test_an_utterance_spans_all_of_its_time_marks(tmp_path, lines):
    assert utterances_beside(write(tmp_path, lines), None) == [(0.5, 2, "one two .")]


def test_words_with_no_time_are_named_by_their_line(tmp_path):
    audio = write(tmp_path, "*ANN:\ta . •0_900•\n*ANN:\tb .\n*ANN:\tc •900_990• d .\n*ANN:\t0 .")
    told = []
    assert utterances_beside(audio, None, on_skip=told.append) == [(0, 0.9, "a .")]
    assert [why.split(": ")[0].split(", ")[-1] for why in told] == ["line 9", "line 10"]
    with pytest.raises(InputError, match="line 9"):
        utterances_beside(audio, None)


def test_an_untimed_file_is_the_whole_recording_only_if_no_one_else_speaks(tmp_path):
    alone = "*ANN:\tone .\n*ANN:\ttwo ."
    assert utterances_beside(write(tmp_path, alone), None) == [(None, None, "one . two .")]
    with pytest.raises(InputError, match="time mark"):
        utterances_beside(write(tmp_path, alone + "\n*MOT:\tyes ."), None)


def test_a_malformed_line_or_a_cut_file_is_refused(tmp_path):
    audio = write(tmp_path, "*ANN one . •0_900•")
    with pytest.raises(InputError, match="on line 8, which is not a line of CHAT"):
        utterances_beside(audio, None)
    (tmp_path / "a.cha").write_text(HEADER + "*ANN:\tone .")
    with pytest.raises(InputError, match="no @End"):
        utterances_beside(audio, None)
