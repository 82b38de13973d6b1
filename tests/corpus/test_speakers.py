import pytest
from corpora import errors_of, prepared, rows_of, utterances_of, write_table


def with_speakers(folder, rows, text):
    corpus = write_table(folder, rows)
    (folder / "speakers.csv").write_text(text)
    return corpus | {"speakers": str(folder / "speakers.csv")}


def test_a_recording_keeps_its_own_age_but_not_its_own_split(tmp_path):
    rows = [row | {"split": "train"} for row in rows_of([6.25, ""], utterances=1)]
    corpus = with_speakers(tmp_path, rows, "Child;Years;Split\ns0;9;test\ns1;6,5;\n")
    corpus["columns"] = {"speaker": "child", "age": "years"}
    assert [(u.age, u.split) for u in utterances_of(corpus)] == [(6.25, "test"), (6.5, "train")]


def test_a_bad_age_is_placed_in_the_speakers_table(tmp_path):
    corpus = with_speakers(tmp_path, rows_of([""] * 3), "speaker,age\ns0,6\ns1,6\ns2,six\n")
    assert 'speakers.csv, line 4: age "six"' in prepared(corpus).findings.skipped[0][2]


def test_an_id_that_lost_its_zeros_is_pointed_out_and_not_guessed(tmp_path):
    rows = rows_of([6, 6, ""], utterances=1)
    rows[2]["speaker"] = "007"
    result = prepared(with_speakers(tmp_path, rows, "speaker,age\n7,6\ns0,6\ns1,6\n"))
    assert 'no speaker "007". If it is "7"' in "".join(result.findings.describe_others(None))
    assert len(result.groups["6"]) == 2


def test_two_rows_for_a_speaker_must_agree(tmp_path):
    corpus = with_speakers(tmp_path, rows_of(["", ""]), "speaker,age\ns0,6\ns1,6\ns1,6\ns0,7\n")
    assert errors_of(corpus).count("is also on line") == 1
    assert 'line 5: speaker "s0" is also on line 2' in errors_of(corpus)


@pytest.mark.parametrize("seed", range(4))
def test_an_id_typed_in_several_ways_is_one_speaker_on_one_side(tmp_path, seed):
    rows = rows_of([6, 6], utterances=4)
    for row, spelling in zip(rows, ("KID07", "kid07", "Kid_07", "kid07"), strict=False):
        row["speaker"] = spelling
    utterances = utterances_of(write_table(tmp_path, rows), seed=seed)
    assert [u.speaker for u in utterances] == ["kid07"] * 4 + ["s1"] * 4
    assert len({u.split for u in utterances[:4]}) == 1


def test_an_id_typed_in_two_ways_is_caught_on_both_sides_of_a_given_split(tmp_path):
    rows = rows_of([6, 6], utterances=1)
    rows[0] |= {"speaker": "kid07", "split": "train"}
    rows[1] |= {"speaker": "KID07", "split": "test"}
    assert "speaker in both train and test" in errors_of(write_table(tmp_path, rows))


def test_a_speakers_table_matches_ids_in_any_case(tmp_path):
    (tmp_path / "speakers.csv").write_text("speaker,age\nS0,7\nS_1,7\n")
    corpus = write_table(tmp_path, rows_of(["", ""])) | {"speakers": str(tmp_path / "speakers.csv")}
    assert {u.age for u in utterances_of(corpus)} == {7}


def test_ids_that_differ_in_their_digits_stay_apart(tmp_path):
    ids = ("007", "7", "1_11", "11_1")
    rows = [row | {"speaker": id_} for row, id_ in zip(rows_of([6] * 4, 1), ids, strict=True)]
    result = prepared(write_table(tmp_path, rows))
    assert {u.speaker for u in result.groups["6"]} == {*ids}
    assert len(result.findings.warnings["speakers who differ only in zeros"]) == 1
