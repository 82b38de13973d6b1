import pytest
from corpora import errors_of, prepared, rows_of, skips_of, utterances_of, write_table, write_wav


def test_phones_are_used_unless_a_lexicon_is_given(tmp_path):
    corpus = write_table(tmp_path, [row | {"phones": "nan 1 | @"} for row in rows_of([6, 6])])
    assert utterances_of(corpus)[0].phones[:2] == ["DH", "AH"]
    assert utterances_of(corpus | {"lexicon": []})[0].phones == ["nan", "1", "@"]


@pytest.mark.parametrize(("other", "text"), [("a b | c", "k a t"), ("a b c", "")])
def test_phones_with_no_bar_are_one_word_if_the_corpus_marks_boundaries(tmp_path, other, text):
    rows = [row | {"text": "", "phones": other} for row in rows_of([6, 6])]
    rows[0]["phones"] = "k a t"
    assert utterances_of(write_table(tmp_path, rows))[0].words == [(text, ["k a t"])]


def test_rows_may_be_stretches_of_one_recording(tmp_path):
    write_wav(tmp_path / "long.wav", seconds=3)
    rows = [row | {"audio": "long.wav"} for row in rows_of([6, 6, 6], utterances=1)]
    rows[0] |= {"start": "", "end": "1,5"}
    rows[1] |= {"start": "0:02", "end": ""}
    rows[2] |= {"start": "2", "end": "1"}
    result = prepared(write_table(tmp_path, rows))
    assert [(u.start, u.seconds) for u in result.groups["6"]] == [(0, 1.5), (2, 1)]
    assert skips_of(result) == {"long.wav@2.000": "bad times"}


def test_bare_file_names_are_found_in_their_speakers_folders(tmp_path):
    for speaker in ("s0", "s1"):
        write_wav(tmp_path / "clips" / "train" / speaker / "a.wav")
    corpus = write_table(tmp_path, [r | {"audio": "a.wav"} for r in rows_of([6, 6], utterances=1)])
    utterances = utterances_of(corpus | {"audio": str(tmp_path / "clips")})
    assert [u.audio for u in utterances] == [
        str(tmp_path / "clips" / "train" / speaker / "a.wav") for speaker in ("s0", "s1")
    ]


def test_duplicate_ids_are_named_with_both_lines(tmp_path):
    rows = [row | {"utterance": "a b.c/d"} for row in rows_of([6, 6], utterances=1)]
    message = errors_of(write_table(tmp_path, rows))
    assert 'line 3: utterance "a b.c/d" is also at' in message and "line 2" in message


def test_a_misspelt_column_name_is_not_ignored(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6])) | {"columns": {"split": "sett"}}
    assert 'corpus.columns: the corpus gives no "split"' in errors_of(corpus)


def test_a_row_of_totals_is_named_but_is_no_lost_speech(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6]))
    with (tmp_path / "table.csv").open("a") as file:
        file.write("Total,,24,\n")
    findings = prepared(corpus).findings
    assert not findings.errors and not findings.skipped
    assert "line 6" in findings.warnings["row that is no utterance"][0]
