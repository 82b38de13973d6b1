import itertools
from collections import Counter, defaultdict

import pandas as pd
import pytest
from fake_study import fake_study
from hypothesis import given, settings
from hypothesis import strategies as st

from hmmdiv.analysis.accuracy import COUNTS
from hmmdiv.analysis.tables import read_table, rows_where
from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.errors import InputError
from hmmdiv.study.attributes import ids_in, is_private, one_spelling
from hmmdiv.study.layout import tables_of
from hmmdiv.study.stages import correlate
from hmmdiv.study.tables.breakdown import ALL_TOO_FEW, PRIVATE, TOO_FEW, TOO_MANY
from hmmdiv.study.tables.small_cells import LEAST_SPEAKERS, Crowds, Share


def broken_down(output, columns, **shape):
    shape = {"groups": ["6", "7"], "recipes": [("a", 2)], "speakers": 8} | shape
    study = fake_study(output, breakdown=columns, **shape)
    correlate.run(output, study)
    tables = {path.stem: read_table(path) for path in (output / "tables").glob("*.tsv")}
    assert tables.keys() == set(tables_of(study))
    return tables


def test_a_cell_sums_the_errors_of_its_utterances(tmp_path):
    tables = broken_down(tmp_path, ["Sex", "task"], folds=2)
    folds = pd.concat(map(read_table, tmp_path.glob("recipes/a/7/*/hypotheses.tsv")))
    rows = rows_where(folds, iteration=2).merge(read_table(tmp_path / "corpus/attributes.tsv"))
    for column, value, speakers in [("sex", "m", 8), ("task", "read", 16)]:
        cell = rows_where(tables["breakdown"], group="7", column=column, value=value).iloc[0]
        *errors, phones = rows_where(rows, **{column: value})[COUNTS].sum()
        assert [*cell[COUNTS], cell["speakers"]] == [*errors, phones, speakers]
        assert cell["low"] < cell["accuracy"] == pytest.approx(100 - 100 * sum(errors) / phones)
        points = rows_where(tables["breakdown_speakers"], group="7", value=value)["accuracy"]
        assert len(points) == speakers and points.is_monotonic_increasing
    assert not tables["breakdown_left_out"].loc[:, "missing_speakers":].any(axis=None)


@pytest.mark.parametrize("odd", ["stammers", "NA"])
def test_a_child_alone_in_a_cell_cannot_be_had_by_subtraction(tmp_path, odd):
    def diagnosis(group, number, take):
        return odd if (group, number) == ("6", 0) else "none"

    tables = broken_down(tmp_path, ["diagnosis"], attributes={"diagnosis": diagnosis})
    assert list(tables["breakdown"]["speakers"]) == [13, 5, 8]
    total = rows_where(tables["iterations"], group="6", iteration=2)[COUNTS].to_numpy()[0]
    left = total - rows_where(tables["breakdown"], group="6")[COUNTS].to_numpy()[0]
    everyone = rows_where(tables["speakers"], group="6", iteration=2)[COUNTS].to_numpy()
    fewer = (some for count in (1, 2) for some in itertools.combinations(everyone, count))
    assert not any((sum(some) == left).all() for some in fewer)
    assert not any(b"stammers" in path.read_bytes() for path in (tmp_path / "tables").iterdir())
    missing = odd == "NA"
    counts = tables["breakdown_left_out"].iloc[0].tolist()
    assert counts == ["diagnosis", 16, missing, 2 * missing, 3 - missing, TOO_FEW]
    whole = read_table(tmp_path / "recipes/a/breakdown.tsv")
    assert sorted(rows_where(whole, group="6")["speakers"]) == [1] * (not missing) + [7]


SPEAKERS = st.lists(
    st.tuples(
        st.sampled_from(["6", "6", "6", "7", "67"]),
        *[st.sampled_from(["a", "a", "a", "b", "b", "b", "c", "ab", "a ", " "])] * 2,
    ),
    min_size=12,
    max_size=50,
)


@given(SPEAKERS)
@settings(derandomize=True, deadline=None)
def test_whatever_the_tables_tell_of_a_speaker_they_tell_of_enough_others(speakers):
    groups = {str(k): own[0] for k, own in enumerate(speakers)}
    crowds = Crowds((name, group) for name, own in groups.items() for group in own)
    told = defaultdict(set)
    for column in (1, 2):
        shares = {
            Share(str(k), group, value.strip())
            for k, own in enumerate(speakers)
            for group, value in itertools.product(own[0], own[column])
        }
        shown = crowds.reveal(shares)
        assert min(Counter(s[1:] for s in shown).values(), default=9) >= LEAST_SPEAKERS
        for group in {share.group for share in shown}:
            rest = {share.speaker for share in shares - shown if share.group == group}
            assert not 0 < len(rest) < LEAST_SPEAKERS
        for speaker, group, value in shown:
            single = len(speakers[int(speaker)][column]) == 1
            told[speaker].add((column, group, value if single else "several"))
    alike = Counter((own, frozenset(told[name])) for name, own in groups.items())
    before = Counter(groups.values())
    assert all(count >= min(LEAST_SPEAKERS, before[own]) for (own, _), count in alike.items())


def test_two_columns_that_would_single_a_child_out_are_not_both_shown_in_full():
    names = "abcdefghijkl"
    crowds = Crowds((name, "g") for name in names)
    sex = {Share(name, "g", "fm"[k < 6]) for k, name in enumerate(names)}
    language = {Share(name, "g", "xy"[k < 5]) for k, name in enumerate(names)}
    assert crowds.reveal(sex) == sex
    shown = {share.speaker for share in crowds.reveal(language)}
    assert "f" not in shown and len(shown) == 9


def test_no_id_path_or_transcript_is_shared_whatever_the_column(tmp_path):
    attributes = {
        "text": lambda group, number, take: "secret",
        "badge": lambda group, number, take: f"secret{group}{number}",
        "session": lambda group, number, take: f"secret{take}.wav",
        "sibling": lambda group, number, take: "Child0x1",
    }
    tables = broken_down(tmp_path, ["speaker", "utterance", *attributes], attributes=attributes)
    assert tables["breakdown"].empty and tables["breakdown_speakers"].empty
    reasons = list(tables["breakdown_left_out"]["reason"])
    assert reasons == [*[PRIVATE] * 3, ALL_TOO_FEW, *[PRIVATE] * 2]
    shared = "".join(path.read_text() for path in (tmp_path / "tables").iterdir()).lower()
    assert "secret" not in shared and "child" not in shared


@pytest.mark.parametrize(
    ("value", "private"),
    [
        *(
            (v, True)
            for v in ["We call it Bear.", "call it", "W IY", "C:\\kids", "oak/day1", "Maya"]
        ),
        *((v, False) for v in ["it", "W", "English/Spanish", "6", "6.5", "day1", "Ph.D."]),
    ],
)
def test_a_value_is_private_if_it_quotes_a_transcript_a_path_or_an_id(value, private):
    words = [Word(text, ["W IY" * (text == "we")]) for text in ["we", "call", "it", "bear"]]
    said = Utterance("6", "maya", "g", "test", "/data/oak/day1/a.wav", 1, words)
    assert is_private("notes", [(said, value)], ids_in([said])) == private


def test_a_column_of_very_many_values_is_withheld(tmp_path):
    attributes = {"item": lambda group, number, take: take}
    tables = broken_down(tmp_path, ["item"], attributes=attributes, speakers=3, utterances=31)
    assert tables["breakdown"].empty and tables["breakdown_left_out"]["reason"][0] == TOO_MANY


def test_a_value_stays_text(tmp_path):
    attributes = {"code": lambda group, number, take: ("07", "=1+1")[take]}
    tables = broken_down(tmp_path, ["code"], attributes=attributes)
    assert list(tables["breakdown"]["value"]) == ["07", "=1+1"] * 3
    assert "\t=1+1" not in (tmp_path / "tables/breakdown.tsv").read_text()


def test_spellings_of_one_value_become_the_commonest():
    cells = ["f", "F", " F", "m", "3.0", "3", "n/a", "", "none", "e\u0301", "é"]
    assert one_spelling(cells) == ["F", "F", "F", "m", "3", "3", "", "", "none", "é", "é"]


def test_an_unknown_column_is_refused_with_the_known_ones(tmp_path):
    with pytest.raises(InputError, match=r'no column "six"\. It has sex, speaker, task, utterance'):
        broken_down(tmp_path, ["six"])


def test_a_minus_sign_is_a_value_beside_a_plus_sign():
    assert one_spelling(["+", "-", "?"]) == ["+", "-", ""]
    assert one_spelling(["f", "-"]) == ["f", ""]


def test_the_summary_gives_the_breakdown_and_says_what_is_withheld(tmp_path):
    girls = rows_where(broken_down(tmp_path, ["sex", "speaker"])["breakdown"], group="", value="f")
    summary = " ".join((tmp_path / "tables/summary.txt").read_text().split())
    assert f"sex f 8 {girls['accuracy'].item():.2f}" in summary
    assert f"Breakdown by speaker: 16 of 16 speakers withheld. {PRIVATE}" in summary
    assert "Breakdown by sex" not in summary and "recipes/RECIPE/breakdown.tsv" in summary
