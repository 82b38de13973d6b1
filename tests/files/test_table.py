import csv
import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.errors import InputError
from hmmdiv.files.table import read_spreadsheet


def read(folder, text, names=None):
    (folder / "t.csv").write_bytes(text.encode())
    return read_spreadsheet(folder / "t.csv", ["speaker", "text"], names or {})


def cells(table):
    return [[row["speaker"], row["text"]] for _, row in table.rows]


CELL = st.text('aé0 ,;|"\n', min_size=1, max_size=8).map(str.strip).filter(bool)


@given(
    st.lists(st.lists(CELL, min_size=2, max_size=2), max_size=5),
    st.sampled_from("\t,;|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, rows, separator, quoting):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, quoting=quoting).writerows([["Speaker", "TEXT"], *rows])
    assert cells(read(tmp_path_factory.getbasetemp(), text.getvalue())) == rows


@given(st.text('a,;\t"\n ', max_size=40))
def test_any_body_gives_rows_or_a_message(tmp_path_factory, body):
    try:
        table = read(tmp_path_factory.getbasetemp(), "speaker,text\n" + body)
    except InputError as error:
        assert "line" in str(error)
    else:
        assert "".join(map("".join, cells(table))).count("a") == body.count("a")


def test_a_title_and_empty_rows_do_not_shift_line_numbers(tmp_path):
    table = read(tmp_path, "Study 3, spring;\n\n Speaker ; Text \n;\n007;NULL\nNA;NaN\n")
    assert table.rows == [
        (5, {"speaker": "007", "text": "NULL"}),
        (6, {"speaker": "NA", "text": "NaN"}),
    ]


def test_unbalanced_quotation_marks_swallow_no_rows(tmp_path):
    text = 'speaker\ttext\tage\na\t"Go on\tteens\nb\thome."\t\nc\t"No," he said\tteens\n'
    assert cells(read(tmp_path, text)) == [["a", '"Go on'], ["b", 'home."'], ["c", '"No," he said']]


@pytest.mark.parametrize(
    ("row", "text"),
    [('"a" , "well, no" ', "well, no"), ('"a","Go on', '"Go on'), ('a,a 5" nail', 'a 5" nail')],
)
def test_quotation_marks_typed_by_hand_move_no_cell(tmp_path, row, text):
    assert cells(read(tmp_path, f'speaker,text\n{row}\nb,"x"\n')) == [["a", text], ["b", "x"]]


def test_a_renamed_column_replaces_one_that_has_its_name(tmp_path):
    table = read(tmp_path, "Child ID,speaker,text\n1,JBL,hi\n", {"speaker": "child_id"})
    assert cells(table) == [["1", "hi"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("child,text\n1,a\n", "likeliest header is: child, text.*corpus.columns"),
        ("speaker,text\n1,a\n2,well, no\n", "line 3: 3 cells under 2"),
        ("speaker,text,Text\n", 'two columns named "text"'),
        ("", "no header row"),
    ],
)
def test_a_doubtful_table_is_refused_with_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_workbook_gives_cells_as_they_are_shown(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in (["Title"], [], ["Speaker", "Text"], [7, 6.5], [12.0, None]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    table = read_spreadsheet(tmp_path / "t.xlsx", ["speaker"], {})
    assert cells(table) == [["007", "6.5"], ["12", ""]]
    assert [line for line, _ in table.rows] == [4, 5]


def test_column_names_given_the_wrong_way_round_are_pointed_out(tmp_path):
    with pytest.raises(InputError, match=r"did you mean \{speaker: Child\}"):
        read(tmp_path, "Child;text\na;b\n", {"Child": "speaker"})
