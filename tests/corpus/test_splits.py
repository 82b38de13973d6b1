from collections import Counter

import pytest
from corpora import errors_of, prepared, rows_of, skips_of, utterances_of, write_table, write_wav
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.splits import draw_split


@given(st.lists(st.integers(2, 30), min_size=1, max_size=4), st.integers(0, 99))
def test_a_quarter_of_each_group_is_drawn_for_test(sizes, seed):
    groups = {
        str(group): [Entry("", f"{group}-{who}", "", "") for who in range(size)]
        for group, size in enumerate(sizes)
    }
    draw_split(groups, None, seed)
    for entries in groups.values():
        tested = sum(entry.split == "test" for entry in entries)
        assert tested >= 1 and abs(tested - len(entries) / 4) <= 0.5


@given(st.integers(2, 6), st.integers(0, 20), st.integers(0, 99))
def test_folds_differ_by_at_most_one_speaker(folds, extra, seed):
    entries = [Entry("", str(who), "", "") for who in range(folds + extra)]
    draw_split({"6": entries}, folds, seed)
    sizes = Counter(entry.fold for entry in entries)
    assert sorted(sizes) == [*range(1, folds + 1)]
    assert max(sizes.values()) - min(sizes.values()) <= 1
    assert all((entry.split == "test") == (entry.fold == 1) for entry in entries)


def test_a_child_at_several_ages_stays_on_one_side(tmp_path):
    rows = rows_of([2] * 8)
    for row in rows[1::2]:
        row["age"] = 3
    utterances = utterances_of(write_table(tmp_path, rows))
    assert len({(u.speaker, u.split) for u in utterances}) == 8
    assert Counter(u.group for u in utterances if u.split == "test") == {"2": 2, "3": 2}


def test_the_seed_changes_the_split_and_the_order_of_rows_does_not(tmp_path):
    rows = rows_of([6] * 12 + [7] * 5)
    first = utterances_of(write_table(tmp_path, rows))
    assert utterances_of(write_table(tmp_path, rows[::-1])) == first
    assert utterances_of(write_table(tmp_path, rows), seed=1) != first


def with_splits(folder, splits):
    rows = rows_of([6] * (len(splits) // 2))
    return write_table(folder, [r | {"split": s} for r, s in zip(rows, splits, strict=True)])


def test_a_given_split_is_kept_without_its_development_set(tmp_path):
    corpus = with_splits(tmp_path, ["Test", "", "TRAIN", "training", "dev", "dev"])
    assert [u.split for u in utterances_of(corpus)] == ["test", "test", "train", "train"]


@pytest.mark.parametrize(
    ("splits", "message"),
    [
        (["train", "test", "test", "test"], 'Speaker "s0" is in train'),
        (["train", "train", "", ""], 'line 4: speaker "s1" has no split'),
        (["train", "train", "test", "tets"], 'line 5: split "tets"'),
    ],
)
def test_a_faulty_split_is_an_error_unless_a_new_one_is_drawn(tmp_path, splits, message):
    corpus = with_splits(tmp_path, splits)
    assert message in errors_of(corpus)
    assert len(utterances_of(corpus, split="new")) == 4


def test_only_training_drops_utterances_too_short_for_their_phones(tmp_path):
    corpus = with_splits(tmp_path, ["train", "train", "test", "test"]) | {"max_skipped": 0.5}
    # Eight phones need 28 frames, which 0.295 s gives.
    for name, seconds in (("s0/u0", 0.294), ("s0/u1", 0.295), ("s1/u0", 0.1)):
        write_wav(tmp_path / f"{name}.wav", seconds)
    assert skips_of(prepared(corpus)) == {"s0/u0.wav": "too few frames for its phones"}


@pytest.mark.parametrize(("by", "speakers"), [("speech", 6), ("speakers", 3)])
def test_equalizing_cuts_training_alone(tmp_path, by, speakers):
    utterances = utterances_of(write_table(tmp_path, rows_of([6] * 4 + [7] * 8)), equalize=by)
    sizes = Counter((u.group, u.split) for u in utterances)
    assert sizes == {("6", "train"): 6, ("7", "train"): 6, ("6", "test"): 2, ("7", "test"): 4}
    assert len({u.speaker for u in utterances if (u.group, u.split) == ("7", "train")}) == speakers


def test_equalizing_under_folds_evens_out_every_fold(tmp_path):
    corpus = write_table(tmp_path, rows_of([6] * 3 + [7] * 9))
    sizes = Counter((u.group, u.fold) for u in utterances_of(corpus, equalize="speech", folds=3))
    assert [*sizes.values()] == [2] * 6
