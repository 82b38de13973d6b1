import shutil

import matplotlib
import pytest
from fake_study import fake_study
from typer.testing import CliRunner

from hmmdiv.analysis.tables import read_table, rows_where, write_table
from hmmdiv.cli import app
from hmmdiv.errors import InputError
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
    first["report.html"] = first["report.html"].replace(b">false<", b">FALSE<")
    assert drawn(copy) == first


def test_a_users_own_files_are_neither_read_nor_removed(copy):
    mine = {"tables/notes.tsv": b'a\tb\n1\t2\t3\t"\xff\n', "figures/default/mine.svg": b"<svg/>"}
    (copy / "figures/default").mkdir(parents=True)
    for name, content in mine.items():
        (copy / name).write_bytes(content)
    draw.run(copy, ReportSettings())
    assert "by_age.png" in drawn(copy)
    assert {name: (copy / name).read_bytes() for name in mine} == mine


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
