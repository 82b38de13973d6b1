import pytest
from corpora import errors_of, prepared, rows_of, utterances_of, write_table


def test_ages_written_with_a_colon_lose_no_speech(tmp_path):
    utterances = utterances_of(write_table(tmp_path, rows_of(["6:03"] * 7 + [6] * 3, 1)))
    assert [u.group for u in utterances] == ["6"] * 10


@pytest.mark.parametrize("fault", [{"age": "6;13"}, {"speaker": "", "age": ""}])
def test_speech_whose_group_is_unknown_is_held_against_the_smallest_group(tmp_path, fault):
    rows = rows_of([6] * 4 + [12] * 60, utterances=1)
    rows[:2] = [row | fault for row in rows[:2]]
    corpus = write_table(tmp_path, rows)
    assert 'Group "6" may lose 2 of 4 utterances' in errors_of(corpus)
    assert not errors_of(corpus | {"max_skipped": 0.5})


def test_empty_ages_stop_a_study_unless_they_are_few_or_left_out(tmp_path):
    corpus = write_table(tmp_path, rows_of([""] * 7 + [6] * 3, utterances=1))
    assert "The study loses 7 of 10 utterances (no age: 7)" in errors_of(corpus)
    assert len(utterances_of(corpus | {"exclude": {"age": ""}})) == 3
    assert not errors_of(write_table(tmp_path, rows_of(["", 6, 6] + [12] * 30, utterances=1)))


def test_an_age_on_a_speakers_first_row_alone_is_a_loss_to_their_group(tmp_path):
    rows = rows_of([6, 6], utterances=3)
    rows = [row if row["audio"].endswith("u0.wav") else row | {"age": ""} for row in rows]
    corpus = write_table(tmp_path, rows)
    assert 'Group "6" loses 4 of 6 utterances (no age: 4)' in errors_of(corpus)
    assert [entry.group for entry, _, _ in prepared(corpus).findings.skipped] == ["6"] * 4
