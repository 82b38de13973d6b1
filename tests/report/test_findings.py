from dataclasses import replace

import pytest

from hmmdiv.analysis.tables import rows_where
from hmmdiv.report import listings
from hmmdiv.report.drawing import named_figure
from hmmdiv.report.findings import recipe_findings, recipes_finding


def changed(study, name, where, **values):
    table = study.tables[name].copy()
    table.loc[rows_where(table, **where).index, list(values)] = list(values.values())
    return replace(study, tables=study.tables | {name: table})


def findings(study, recipe="default"):
    return " ".join(recipe_findings(study.of(recipe)))


def test_the_verdict_on_the_paper_follows_r_over_the_first_nine_iterations(study):
    nowhere = changed(study, "correlations", {"measure": "gadd"}, r=0.97)
    assert findings(nowhere).startswith("The paper's claim does not hold here")
    partly = changed(nowhere, "correlations", {"group": "6", "last_iteration": 9}, r=0.98)
    assert findings(partly).startswith("The paper's claim holds here only in part.")
    assert "0.970 to 0.980, which is above the paper's 0.97 in 1 of 2 groups (6)" in findings(
        partly
    )
    everywhere = changed(nowhere, "correlations", {"last_iteration": 9}, r=0.99)
    assert findings(everywhere).startswith("The paper's claim holds here.")
    assert "this recipe has fewer" in findings(everywhere, study.recipes[1])


@pytest.mark.parametrize(
    ("low", "high", "sentence"),
    [
        (0.1, 0.8, "GADD adds to what log-likelihood says about accuracy in both groups"),
        (-0.1, 0.8, "There is no sign that GADD is a better guide"),
        (-0.8, -0.1, "below zero in both groups"),
        (float("nan"), float("nan"), "it is open whether"),
    ],
)
def test_gadd_adds_to_likelihood_only_where_its_interval_says_so(study, low, high, sentence):
    assert sentence in findings(
        changed(study, "correlations", {}, r_partial_low=low, r_partial_high=high)
    )


@pytest.mark.parametrize(("best", "lead"), [(0, "−2.00 [−3.00, 1.00]"), (1, "2.00 [−1.00, 3.00]")])
def test_the_best_recipes_lead_has_the_sign_of_its_side(study, best, lead):
    view = changed(study, "iterations", {"recipe": study.recipes[best]}, accuracy=99.0)
    ends = {"simultaneous_low": -1.0, "simultaneous_high": 3.0}
    view = changed(view, "recipe_differences", {}, difference=2.0, **ends)
    text = recipes_finding(changed(view, "recipe_ranks", {}, agreeing=best))
    assert f"“{study.recipes[best]}” has the highest" in text and lead in text
    assert ("GADD does not rank", "GADD ranks")[best] in text


@pytest.mark.parametrize(
    ("p", "sentence"),
    [
        (0.0002, "The groups differ in accuracy: F(1.0, 7.5) = 9.2, p < 0.001."),
        (0.31, "do not show that the groups differ in accuracy: F(1.0, 7.5) = 9.2, p = 0.31."),
    ],
)
def test_groups_are_said_to_differ_only_if_their_test_says_so(study, p, sentence):
    view = changed(study, "group_tests", {}, f=9.2, df_groups=1.0, df_speakers=7.5, p=p)
    assert sentence in findings(view)
    assert sentence in listings.group_differences(view.of("default")).caption


def test_a_correlation_across_groups_comes_with_its_p(study):
    assert "r = −0.49 (p = 0.40)" in findings(changed(study, "across_groups", {}, r=-0.49, p=0.4))


def test_differences_between_groups_show_the_simultaneous_interval_and_adjusted_p(study):
    ends = {"low": 1.0, "high": 3.0, "simultaneous_low": -0.5, "simultaneous_high": 4.5}
    view = changed(study, "group_differences", {}, difference=2.0, p=0.01, p_adjusted=0.1, **ends)
    (row,) = listings.group_differences(view.of("default")).rows
    assert row[2:] == ["2.00 [−0.50, 4.50]", "0.10"]


def test_a_small_groups_wide_bar_does_not_set_the_axis(study):
    view = changed(study, "iterations", {"group": "6"}, accuracy_low=-40.0)
    assert named_figure(view, "by_age").axes[0].get_ylim()[0] < -40
    figure = named_figure(changed(view, "groups", {"group": "6"}, few_test_speakers=True), "by_age")
    assert figure.axes[0].get_ylim()[0] > 0
    assert "any interval is wide. Its bar may run off the axis." in figure.get_label()


def test_groups_without_ages_are_not_called_age_groups(study):
    assert named_figure(study, "by_age").axes[0].get_xlabel() == "Age group (years)"
    ageless = changed(study, "groups", {}, age=float("nan"))
    assert named_figure(ageless, "by_age").axes[0].get_xlabel() == "Group"
