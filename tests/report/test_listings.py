"""The tables for readers, and the captions that keep figures and tables from misleading."""

from dataclasses import replace

import pytest
from made_up_tables import study_with_held_out

from hmmdiv.analysis.tables import rows_where
from hmmdiv.report.contents import SECTIONS, Plot, Table
from hmmdiv.report.drawing import figure_names, named_figure
from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings

EXHIBITS = [one for section in SECTIONS.values() for one in section]
TABLES = {one.name: one for one in EXHIBITS if isinstance(one, Table)}


@pytest.fixture(scope="module")
def designs(tmp_path_factory):
    output = tmp_path_factory.mktemp("designs")
    study_with_held_out(
        output,
        groups=["6", "7"],
        phones=["AA", "IY", "S", "T"],
        recipes=[("default", 9)],
        speakers=6,
        shares=[0.5],
        breakdown=["sex"],
        test_only=["greek"],
    )
    return open_tables(output / "tables", ReportSettings())


def listing(study, name):
    return TABLES[name].make(TABLES[name].views(study)[0])


def cells(study, name):
    table = listing(study, name)
    return [dict(zip(table.header, row, strict=True)) for row in table.rows]


def value(cell):
    return float(cell.split()[0].replace("−", "-").replace(",", ""))


def with_table(study, name, table):
    return replace(study, tables=study.tables | {name: table})


def test_every_exhibit_has_its_own_name_and_title():
    assert len({one.name for one in EXHIBITS}) == len(EXHIBITS)
    assert len({one.title for one in EXHIBITS} - {""}) == len(EXHIBITS)


def test_every_table_has_distinct_headings_and_a_cell_under_each(designs):
    made = [one.make(view) for one in TABLES.values() for view in one.views(designs)]
    assert len(made) > 25
    for table in filter(None, made):
        assert {len(row) for row in table.rows} <= {len(set(table.header))}, table.caption
        assert not any("nan" in cell for row in table.rows for cell in row), table.caption


@pytest.mark.parametrize(
    "name", ["summary", "results", "test_only", "cross_differences", "by_amount", "breakdown"]
)
def test_an_accuracy_and_the_errors_beside_it_add_up_to_100(designs, name):
    rows = cells(designs, name)
    assert rows
    for row in rows:
        errors = sum(value(row[kind]) for kind in ("Substituted", "Deleted", "Inserted"))
        assert value(row.get("Plain (%)", row["Accuracy (%)"])) + errors == pytest.approx(
            100, abs=0.2
        )


def test_the_hardest_phones_name_the_substitute_that_the_confusions_count_most(designs):
    counts = designs.of("default", "6").rows("confusions").set_index(["phone", "heard"])["count"]
    rows = cells(designs, "hardest_phones")
    assert {row["Phone"] for row in rows} == {"AA", "IY", "S", "T"}
    for row in rows:
        own = counts[row["Phone"]]
        rival, count = row["Most often taken for"].split(", ")[0].split()
        assert (
            f"({own[rival]})" == count == f"({own.drop([row['Phone'], ''], errors='ignore').max()})"
        )
        assert value(row["Tokens"]) == own.sum()


def test_the_control_of_confusions_has_the_sign_of_what_it_stands_beside(designs):
    table = designs.tables["phone_correlations"].assign(rho_confusion_control=0.44)
    study = with_table(designs, "phone_correlations", table)
    assert cells(study, "phone_correlations")[0]["Control, confused"] == "−0.44"
    assert named_figure(study, "confusion_radd").axes[0].texts[0].get_text().endswith("−0.44")


def test_gadd_on_the_common_phones_is_never_headed_as_a_groups_own(designs):
    assert "GADD" in listing(designs, "results").header
    assert "GADD" not in listing(designs, "groups_compared").header
    assert "common" in named_figure(designs, "by_age").axes[1].get_ylabel()


@pytest.mark.parametrize(
    ("sizes", "words"),
    [
        ({"train_hours": 0.5}, "sizes are alike (6 speakers, 0.50 hours)"),
        ({"train_hours": [0.5, 2] * 2}, "sizes differ (6 speakers, 0.50 to 2.00 hours)"),
        ({"train_hours": 1, "train_speakers": [4, 9] * 2}, "sizes differ (4 to 9 speakers"),
    ],
)
def test_each_comparison_of_groups_divergences_says_whether_their_sizes_differ(
    designs, sizes, words
):
    study = with_table(designs, "groups", designs.tables["groups"].assign(**sizes))
    for name in ("summary", "results", "groups_compared", "across_groups"):
        assert words in listing(study, name).caption
    assert words in named_figure(study, "by_age").get_label()


def test_a_measure_on_held_out_utterances_is_called_optimistic(designs):
    assert "In group 6, utterances were held out" in listing(designs, "model_ranks").caption
    assert "optimistic" in named_figure(designs, "held_out_matrix", group="6").get_label()
    assert "optimistic" not in named_figure(designs, "held_out_matrix", group="7").get_label()


def test_a_ranking_of_one_training_run_says_that_it_tests_little(designs):
    assert "one training run" not in listing(designs, "model_ranks").caption
    assert (
        "one training run" in listing(replace(designs, recipes=["default"]), "model_ranks").caption
    )


def test_a_share_of_the_speakers_is_drawn_only_on_request_or_beside_the_whole(designs):
    plots = [one for one in EXHIBITS if isinstance(one, Plot)]
    assert {view.recipe for one in plots for view in one.views(designs)} == {None, "default"}
    assert "recipes" not in figure_names(designs)
    figure = named_figure(designs, "accuracy", "default 50%")
    half = designs.of("default 50%").rows("iterations", iteration=9)
    assert list(figure.axes[0].lines[0].get_ydata()) == list(half["accuracy"])
    curve = named_figure(designs, "amounts").axes[0].lines[0].get_ydata()
    assert curve[0] == half["accuracy"].iloc[0] and len(curve) == 2


def test_each_set_of_models_is_a_point_of_the_ranking(designs):
    lines = named_figure(designs, "ranking_by_held_out").axes[1].lines
    sets = designs.rows("model_sets", group="7")[["held_out_separability", "accuracy"]]
    assert len(sets) == 6
    assert {tuple(p) for line in lines for p in line.get_xydata()} == set(map(tuple, sets.values))


def test_each_speaker_is_one_faint_point_of_the_breakdown(designs):
    lines = named_figure(designs, "breakdown_speakers").axes[0].lines
    drawn = sorted(y for line in lines if line.get_alpha() for y in line.get_ydata())
    assert len(drawn) == 12
    assert drawn == sorted(designs.of("default").rows("breakdown_speakers")["accuracy"])


def test_a_test_only_group_has_a_column_of_accuracies_and_no_row_of_models(designs):
    axes = named_figure(designs, "cross_groups").axes[0]
    assert [label.get_text() for label in axes.get_xticklabels()] == ["6", "7", "greek"]
    tested = rows_where(designs.tables["cross_groups"], recipe="default", other="greek")
    assert list(axes.collections[0].get_array()[:, 2]) == list(tested["accuracy"])
    assert [row["Models of"] for row in cells(designs, "test_only")] == ["6", "7"]


def test_one_token_of_a_rare_phone_is_among_the_palest_confusions(designs):
    table = designs.tables["confusions"].copy()
    table.loc[len(table)] = table.iloc[0].to_dict() | {"phone": "ZH", "heard": "S", "count": 1}
    axes = named_figure(with_table(designs, "confusions", table), "confusions", group="6").axes[0]
    row = [label.get_text() for label in axes.get_yticklabels()].index("ZH")
    mesh, numbers = axes.collections
    assert mesh.get_array()[row].sum() == 1 and mesh.norm(mesh.get_array()[row]).max() < 0.25
    assert len(numbers.get_paths()) == len(rows_where(table, recipe="default", group="6"))


def test_a_figure_says_when_the_test_speakers_were_trained_on(designs):
    corpus = designs.tables["corpus"].copy()
    corpus.loc[corpus["key"] == "same_speakers", "text"] = "true"
    figure = named_figure(with_table(designs, "corpus", corpus), "accuracy")
    mark = "Same speakers in training and test"
    assert [text.get_text() for text in figure.texts] == [mark]
    assert figure.get_label().startswith(mark)
    assert not named_figure(designs, "accuracy").texts
