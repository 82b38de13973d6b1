import pytest
from corpora import errors_of, prepared, rows_of, utterances_of, write_table
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.corpus.phone_map import load_phone_map
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import write_rows

PHONE = st.text('aS@"=ʃ1-', min_size=1, max_size=3)


@given(st.dictionaries(PHONE, PHONE | st.just("")))
def test_a_table_that_hmmdiv_writes_is_read_back(tmp_path_factory, folding):
    path = tmp_path_factory.getbasetemp() / "map.tsv"
    write_rows(path, ("phone", "merged"), folding.items())
    assert load_phone_map(path) == folding


@pytest.mark.parametrize(
    "text", ["ao aa\nq\n", "Merges,\nPhone,Merged\nao,aa\n,\nq,\n", "# by hand\nao;aa\nq;\n"]
)
def test_a_map_may_be_typed_or_saved_from_a_spreadsheet(tmp_path, text):
    (tmp_path / "map").write_text(text)
    assert load_phone_map(tmp_path / "map") == {"ao": "aa", "q": ""}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a b\na c", "earlier line"), ("a b\nc d e", "two"), ("\nmerged phone", "a phone, and then")],
)
def test_a_doubtful_map_is_refused_by_line(tmp_path, text, cause):
    (tmp_path / "map").write_text(text)
    with pytest.raises(InputError, match=f"line 2.*{cause}"):
        load_phone_map(tmp_path / "map")


def test_the_phone_map_folds_the_manifest_and_the_scoring_map_does_not(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6]))
    corpus |= {"phone_map": {"IY": "AH", "T": None}, "scoring_map": {"K": "S"}}
    words = utterances_of(corpus)[0].words
    assert [word.pronunciations for word in words] == [["DH AH"], ["K AE"], ["S AE"]]
    assert prepared(corpus).scoring_map == {"K": "S"}


def test_a_map_in_the_wrong_case_is_an_error(tmp_path):
    corpus = write_table(tmp_path, rows_of([6, 6])) | {"phone_map": {"ae": "ah"}}
    assert "corpus.phone_map maps ae" in errors_of(corpus)
