import shutil

import matplotlib
import pytest
from fake_study import add_optional_tables, fake_study
from typer.testing import CliRunner

from hmmdiv.analysis.tables import read_table, rows_where, write_table
from hmmdiv.cli import app
from hmmdiv.errors import InputError
from hmmdiv.report.contents import SECTIONS, Table
from hmmdiv.report.drawing import named_figure
from hmmdiv.report.page import page_html
from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.stages import correlate, draw


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    output = tmp_path_factory.mktemp("study")
    correlate.run(output, fake_study(output, groups=["6"], recipes=[("default", 7)]))
    return output / "tables"


@pytest.fixture
def copy(tables, tmp_path):
    shutil.copytree(tables, tmp_path / "tables")
    return tmp_path


def drawn(output):
    paths = [*output.glob("figures/*/*"), output / "report.html"]
    return {path.name: path.read_bytes() for path in paths}


def test_the_command_draws_from_tables_with_only_some_iterations_of_add(copy):
    add = copy / "tables/add.tsv"
    write_table(add, rows_where(read_table(add), iteration=3, method="bound"))
    options = ["--format", "PDF", "--phone-order", "clustered"]
    result = CliRunner().invoke(app, ["report", str(copy), *options])
    assert result.exit_code == 0, result.exception
    files = drawn(copy)
    assert b"after iteration 3, by Do" in files["report.html"]
    assert b"clustered order" in files["report.html"]
    assert b"/FontFile2" in files["add_matrices-6.pdf"] and "add_matrices-6.png" in files


def test_two_processes_a_matplotlibrc_and_tables_saved_on_windows_give_the_same_bytes(copy):
    settings = ReportSettings(formats=["pdf", "svg"])
    draw.run(copy, settings)
    first = drawn(copy)
    shutil.rmtree(copy / "figures")
    for path in copy.glob("tables/*.tsv"):
        text = path.read_bytes().replace(b"\n", b"\r\n").replace(b"\tfalse", b"\tFALSE")
        path.write_bytes(b"\xef\xbb\xbf" + text + b"\r\n")
    with matplotlib.rc_context({"font.size": 20, "savefig.bbox": "tight", "pdf.fonttype": 3}):
        draw.run(copy, settings, threads=2)
    assert drawn(copy) == first


def test_a_users_own_files_are_neither_read_nor_removed(copy):
    mine = {"tables/notes.tsv": b'a\tb\n1\t2\t3\t"\xff\n', "figures/default/mine.svg": b"<svg/>"}
    (copy / "figures/default").mkdir(parents=True)
    for name, content in mine.items():
        (copy / name).write_bytes(content)
    draw.run(copy, ReportSettings())
    assert "by_age.png" in drawn(copy)
    assert {name: (copy / name).read_bytes() for name in mine} == mine


def test_tables_from_before_the_tests_of_groups_are_said_to_hold_bootstrap_intervals(tmp_path):
    study = fake_study(tmp_path, groups=["6", "7"], recipes=[("a", 3), ("b", 3)], speakers=2)
    correlate.run(tmp_path, study)
    add_optional_tables(tmp_path)

    def words():
        view = open_tables(tmp_path / "tables", ReportSettings())
        tables = [one for section in SECTIONS.values() for one in section if isinstance(one, Table)]
        listings = [table.make(each) for table in tables for each in table.views(view)]
        captions = [
            named_figure(view, name, "a").get_label() for name in ("by_age", "correlations")
        ]
        return " ".join([page_html(view, [], tmp_path), *map(str, listings), *captions])

    new_kind = ["Student", "intervals over test speakers", "Adjusted p", "is wide", "F(1.0"]
    old_kind = ["bootstrap", "resampl", "too narrow"]
    text = words()
    assert [word for word in new_kind + old_kind if word in text] == new_kind
    (tmp_path / "tables/group_tests.tsv").unlink()
    with pytest.raises(InputError, match=r"lacks group_tests\.tsv"):
        words()
    for name in ("across_groups", "cross_groups", "group_differences", "recipe_differences"):
        table = read_table(path := tmp_path / f"tables/{name}.tsv")
        write_table(path, table.filter(regex="^(?!p$|p_adjusted|simultaneous)"))
    text = words()
    assert [word for word in new_kind + old_kind if word in text] == old_kind


def test_one_iteration_one_speaker_and_no_measured_phone_still_give_a_report(tmp_path):
    study = fake_study(tmp_path, groups=["6"], recipes=[("default", 1)], speakers=1)
    for name, blank in [("add", None), ("measures", "value"), ("common", "gadd")]:
        table = read_table(path := tmp_path / f"recipes/default/{name}.tsv")
        write_table(path, table.assign(**{blank: None}) if blank else table[:0])
    correlate.run(tmp_path, study)
    draw.run(tmp_path, ReportSettings())
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "cannot be tested here: fewer than 3 iterations" in page
    assert "The tables hold no ADD" in page and "nan<" not in page


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("pairs", None, "lacks pairs.tsv"),
        ("groups", lambda text: "", "groups.tsv cannot be read"),
        ("groups", lambda text: text.replace("\t", ","), 'no tab-separated column "recipe"'),
        ("groups", lambda text: text.replace("0.02", "0,02"), 'line 2, has "0,02" for hours'),
        ("iterations", lambda text: text.replace("\t6\t", "\tsix\t"), "does not list the study's"),
        ("add", lambda text: text[: text.rindex("default")], "only part of group 6's iteration 7"),
        ("versions", lambda text: text.replace("tables\t1", "tables\t2"), "not in format 1"),
    ],
)
def test_a_damaged_table_is_named(copy, name, damage, message):
    path = copy / f"tables/{name}.tsv"
    if damage:
        path.write_text(damage(path.read_text()))
    else:
        path.unlink()
    with pytest.raises(InputError, match=message):
        draw.run(copy, ReportSettings())
    assert not (copy / "figures").exists()


def test_a_folder_without_tables_is_refused_with_the_remedy(tmp_path):
    with pytest.raises(InputError, match=r"holds no tables\. Give the folder"):
        draw.run(tmp_path, ReportSettings())
