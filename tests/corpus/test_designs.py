"""Test-only groups, the same speakers on both sides, shares of speakers and merged units."""

from collections import Counter
from pathlib import Path

import pytest
from corpora import errors_of, prepared, rows_of, utterances_of, write_table
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.division import SAME_SPEAKERS
from hmmdiv.corpus.manifest import Utterance
from hmmdiv.corpus.overview import attribute_table
from hmmdiv.corpus.phone_map import common_classes
from hmmdiv.corpus.prepare import prepare
from hmmdiv.corpus.splits import share_of_speakers
from hmmdiv.settings.load import parse_study


def test_a_test_only_group_is_all_test_even_with_one_speaker_and_need_not_be_listed(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6, 6, 6, 9]))
    utterances = utterances_of(corpus, groups=["6"], test_only=["9"])
    sides = Counter((u.group, u.split) for u in utterances)
    assert sides == {("6", "train"): 6, ("6", "test"): 2, ("9", "test"): 2}


@pytest.mark.parametrize("folds", [None, 2])
def test_no_models_are_tested_on_their_own_speakers_through_a_test_only_group(folds, tmp_path):
    rows = rows_of([6] * 8)
    for row in rows[1::2]:
        row["age"] = 9
    utterances = utterances_of(write_table(tmp_path, rows), test_only=["9"], folds=folds)
    for fold in (1, 2) if folds else (None,):
        training, tested = (
            {u.speaker for u in utterances if (u.group, u.split_in(fold)) == side}
            for side in (("6", "train"), ("9", "test"))
        )
        assert tested and not tested & training


def test_a_test_only_group_that_does_not_exist_is_named(tmp_path):
    errors = errors_of(write_table(tmp_path, rows_of([6, 6])), test_only=["french"])
    assert "test_only: there is no group french. Choose from 6" in errors


@pytest.mark.parametrize("folds", [None, 4])
def test_a_single_child_can_be_studied_on_purpose_and_the_study_says_so(folds, tmp_path):
    corpus = write_table(tmp_path, rows_of([3], utterances=8))
    assert "split: utterances" in errors_of(corpus, folds=folds)
    result = prepared(corpus, split="utterances", folds=folds)
    assert not result.findings.errors
    assert SAME_SPEAKERS in result.findings.notes
    for fold in range(1, 5) if folds else (None,):
        assert Counter(u.split_in(fold) for u in result.groups["3"]) == {"train": 6, "test": 2}


def test_a_split_by_session_is_used_only_when_the_same_speakers_are_asked_for(tmp_path):
    rows = rows_of([3, 3], utterances=2)
    for number, row in enumerate(rows):
        row["split"] = ("train", "test")[number % 2]
    corpus = write_table(tmp_path, rows)
    assert "in train" in errors_of(corpus)
    assert [u.split for u in utterances_of(corpus, split="utterances")] == ["train", "test"] * 2


@given(st.integers(1, 30), st.integers(0, 99))
def test_shares_of_the_speakers_are_nested_and_rounded_up(count, seed):
    training = [Utterance("", f"{g}{n}", g, "train", "", 1, []) for g in "ab" for n in range(count)]
    quarter, half, whole = (share_of_speakers(training, share, seed) for share in (0.25, 0.5, 1))
    assert {u.speaker for u in quarter} <= {u.speaker for u in half}
    assert Counter(u.group for u in quarter) == dict.fromkeys("ab", -(-count // 4))
    assert whole == training


def test_speaker_shares_add_recipes_that_the_resolved_config_keeps():
    study = parse_study({"corpus": {"format": "synthetic"}, "speaker_shares": [0.5, 1, 0.25]})
    shares = {recipe.name: recipe.training.speaker_share for recipe in study.recipes}
    assert shares == {"default": 1, "default 25%": 0.25, "default 50%": 0.5}
    assert parse_study(study.model_dump(mode="json")).recipes == study.recipes


@given(st.lists(st.dictionaries(st.sampled_from("abcde"), st.sampled_from([*"abcxy", ""]))))
def test_scoring_on_common_classes_cannot_tell_which_map_a_recipe_used(maps):
    classes = common_classes(maps)
    for folding in maps:
        for phone, merged in folding.items():
            assert classes.get(merged, merged) == classes[phone]
    assert set(classes) <= {phone for one in maps for pair in one.items() for phone in pair}


def test_a_recipes_map_leaves_the_manifest_alone_and_merges_the_scoring_of_all(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6])) | {"scoring_map": {"K": "T"}}
    study = parse_study({"corpus": corpus, "recipes": [{"name": "m", "phone_map": {"AE": "AH"}}]})
    result = prepare(study.selection, 16000, Path(tmp_path), study.recipe_maps)
    assert "AE" in result.groups["6"][0].phones
    assert result.scoring_map == {"K": "T", "T": "T", "AE": "AH", "AH": "AH"}


def test_kaldis_gender_is_also_the_attribute_sex(tmp_path):
    rows = [row | {"Gender": "f"} for row in rows_of([6, 6])]
    header, table = attribute_table(prepared(write_table(tmp_path, rows)))
    assert dict(zip(header, table[0], strict=True))["sex"] == "f"


@pytest.mark.parametrize("group_by", ["speaker", ["age", "Speaker"]])
def test_speakers_ids_cannot_become_the_names_of_groups(group_by, tmp_path):
    corpus = write_table(tmp_path, rows_of([3, 3], utterances=4))
    errors = errors_of(corpus, split="utterances", group_by=group_by)
    assert "would put ids into the tables" in errors
