import pytest
from corpora import errors_of, prepared, rows_of, skips_of, utterances_of, write_table


def speakers_by_group(corpus, **settings):
    result = prepared(corpus, **settings)
    assert not result.findings.errors
    return [(name, len({u.speaker for u in group})) for name, group in result.groups.items()]


def test_ages_are_floored_and_groups_keep_their_listed_order(tmp_path):
    corpus = write_table(tmp_path, rows_of(["6;11", "6", "7", "8", "10,9", "18", "43"]))
    groups = speakers_by_group(corpus, groups=["18+", 6, "8-10"])
    assert groups == [("18+", 2), ("6", 2), ("8-10", 2)]
    assert (
        "Left out 2 utterances in no listed group."
        in prepared(corpus, groups=["18+", 6, "8-10"]).findings.notes
    )


def test_the_very_young_are_banded_by_months(tmp_path):
    corpus = write_table(tmp_path, rows_of(["2;00.01", "2;05.30", "2;06", "2;11", "2.5"]))
    groups = speakers_by_group(corpus, groups=["2;0-2;5", "2;6-2;11"])
    assert groups == [("2;0-2;5", 2), ("2;6-2;11", 3)]


def test_without_groups_ages_merge_until_each_has_both_sides(tmp_path):
    rows = rows_of([5, 6, 7, 7, 8, 8, 9, 10, 12], utterances=1)
    corpus = write_table(tmp_path, rows)
    assert speakers_by_group(corpus) == [("5-6", 2), ("7", 2), ("8", 2), ("9-12", 3)]
    for number, row in enumerate(rows):
        row["split"] = "test" if number in (0, 4, 8) else "train"
    assert speakers_by_group(write_table(tmp_path, rows)) == [("5-6", 2), ("7-8", 4), ("9-12", 3)]


def test_ages_in_words_are_groups_in_order_of_age(tmp_path):
    corpus = write_table(tmp_path, rows_of(["fourties", "teens", "twenties"] * 2 + [""]))
    assert speakers_by_group(corpus) == [("teens", 2), ("twenties", 2), ("fourties", 2)]


def test_several_columns_make_a_group_of_each_combination(tmp_path):
    rows = rows_of([9, 9, 9, 9, 10, 10], utterances=1)
    corpus = write_table(tmp_path, [r | {"Sex": s} for r, s in zip(rows, "FfmmFF", strict=True)])
    by = ["age", "sex"]
    assert speakers_by_group(corpus, group_by=by) == [("9/F", 2), ("9/m", 2), ("10/F", 2)]
    assert speakers_by_group(corpus, group_by=by, groups=["9-10/f"]) == [("9-10/f", 4)]


def test_a_missing_or_absurd_age_is_named_and_in_no_group(tmp_path):
    result = prepared(write_table(tmp_path, rows_of([6, 6, "", 1234], utterances=1)))
    assert skips_of(result) == {"s2/u0.wav": "no age", "s3/u0.wav": "unusable age"}
    assert 'table.csv, line 5: age "1234"' in result.findings.skipped[1][2]
    assert [u.speaker for u in result.groups["6"]] == ["s0", "s1"]


def ageless(rows, **columns):
    return [{k: v for k, v in row.items() if k != "age"} | columns for row in rows]


def test_a_corpus_with_no_ages_is_one_group(tmp_path):
    assert speakers_by_group(write_table(tmp_path, ageless(rows_of([6] * 4)))) == [("all", 4)]


def test_grouping_by_nothing_makes_one_group_and_keeps_the_ages(tmp_path):
    utterances = utterances_of(write_table(tmp_path, rows_of([6, 12])), group_by=[])
    assert {(u.group, u.age) for u in utterances} == {("all", 6), ("all", 12)}


def test_ages_that_were_only_missed_do_not_make_one_group(tmp_path):
    rows = ageless(rows_of([6] * 4))
    headed = write_table(tmp_path, ageless(rows, **{"Age (years)": 6}))
    assert 'gives no "age", only: age_(years)' in errors_of(headed)
    (tmp_path / "others.csv").write_text("speaker,age\nann,6\n")
    unmatched = write_table(tmp_path, rows) | {"speakers": str(tmp_path / "others.csv")}
    assert 'gives no "age"' in errors_of(unmatched)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"groups": ["5-6", "6-7"]}, 'overlap: "5-6" and "6-7"'),
        ({"groups": [6, 9]}, 'no utterance is in "9". Choose from what the corpus has: 6, 7.'),
        ({"groups": [6, 7]}, 'Group "7" has 1 usable speaker, and none for test'),
        ({"groups": ["young"]}, '"young" is not an age'),
        ({"group_by": "grade"}, 'gives no "grade", only: age, speaker'),
        ({"group_by": ["age", "speaker"], "groups": [6]}, "Write it as age/speaker"),
    ],
)
def test_groups_that_cannot_work_are_named(tmp_path, settings, message):
    assert message in errors_of(write_table(tmp_path, rows_of([6, 6, 7])), **settings)


def test_filters_take_values_wildcards_and_bands_of_age(tmp_path):
    rows = rows_of([6, 6.5, 7, 7, 9])
    for number, row in enumerate(rows):
        row["task"] = "Story" if number % 2 else "naming"
    filters = {"include": {"Task": "st*", "age": "6-7"}, "exclude": {"speaker": ["s3", "s9"]}}
    corpus = write_table(tmp_path, rows) | filters
    assert [u.name for u in utterances_of(corpus)] == ["s0/u1.wav", "s1/u1.wav", "s2/u1.wav"]
    assert 'no speaker is "s9"' in prepared(corpus).findings.warnings["filter with no effect"][0]
