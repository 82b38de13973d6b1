import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from hmmdiv.analysis.tables import read_table, write_table
from hmmdiv.files.tsv import read_rows

NAMES = st.lists(st.text("aN0.6'\"=+-@(|\t\n é$", max_size=5), min_size=1, max_size=6)


@given(names=NAMES, large=st.booleans())
@example(names=["06", "6", "6.0"], large=True)
@example(names=["NA", "nan", "null", "true", "", "=1+2", "'=1"], large=False)
def test_names_come_back_as_written_through_both_readers(tmp_path_factory, names, large):
    path = tmp_path_factory.getbasetemp() / "names.tsv"
    write_table(path, pd.DataFrame({"phone": names, "count": 1}))
    assert list(read_table(path, large=large)["phone"]) == names
    assert [row["phone"] for row in read_rows(path)] == names


def test_numbers_keep_ten_digits_and_a_missing_one_is_an_empty_cell(tmp_path):
    path = tmp_path / "t.tsv"
    table = pd.DataFrame({"add": [1000 / 3, np.nan, -0.0], "measured": [True, False, True]})
    write_table(path, table)
    assert path.read_text() == "add\tmeasured\n333.3333333\ttrue\n\tfalse\n0\ttrue\n"
    assert list(read_table(path)["add"]) == pytest.approx(list(table["add"]), nan_ok=True)


def test_a_formula_is_written_as_text(tmp_path):
    write_table(tmp_path / "t.tsv", pd.DataFrame({"group": ["=1+2"], "n": [-1]}))
    assert (tmp_path / "t.tsv").read_text().splitlines()[1] == "'=1+2\t-1"
