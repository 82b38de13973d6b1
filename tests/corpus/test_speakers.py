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
