import re
from dataclasses import replace

import pytest
from fake_study import fake_study
from made_up_tables import study_with_held_out

from hmmdiv.analysis.tables import rows_where
from hmmdiv.report.contents import SECTIONS
from hmmdiv.report.drawing import named_figure
from hmmdiv.report.findings import QUESTIONS, section_findings
from hmmdiv.report.listings import groups as listings
from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.stages import correlate

NAN = float("nan")


def changed(study, name, where, **values):
    table = study.tables[name].copy()
    for column, value in values.items():
        table[column] = table[column].mask(
            table.index.isin(rows_where(table, **where).index), value
        )
    return replace(study, tables=study.tables | {name: table})


def differing(study, name, where, difference, low, high):
    ends = {"simultaneous_low": low, "simultaneous_high": high}
    return changed(study, name, where, difference=difference, **ends)


def said(study, section, recipe="default", group="6"):
    found = section_findings(study, section)
    return " ".join(f.text for f in found if f.recipe == recipe and f.group in (None, group))


@pytest.fixture(scope="module")
def three(tmp_path_factory):
    """Group 7 is clearly ahead of groups 6 and 8, and GADD tracks accuracy in all of them."""
    output = tmp_path_factory.mktemp("three")
    recipes = [("default", 10), ("short", 4)]
    options = {"groups": ["6", "7", "8"], "recipes": recipes, "speakers": 6, "breakdown": ["sex"]}
    correlate.run(output, fake_study(output, **options))
    view = open_tables(output / "tables", ReportSettings())
    view = changed(view, "iterations", {"group": "7", "recipe": "default"}, accuracy=80.0)
    view = changed(view, "group_tests", {}, p=0.001)
    view = differing(view, "group_differences", {}, 0.0, -5.0, 5.0)
    view = differing(view, "group_differences", {"group": "7", "other": "6"}, 9.0, 1.0, 17.0)
    view = differing(view, "group_differences", {"group": "8", "other": "7"}, -9.0, -17.0, -1.0)
    return changed(view, "correlations", {"measure": "gadd"}, r=0.98, r_low=0.975, r_high=0.99)


def test_every_finding_belongs_to_a_section():
    assert QUESTIONS.keys() <= SECTIONS.keys()


def test_a_test_only_group_is_named_with_the_models_that_suit_it(tmp_path):
    correlate.run(tmp_path, fake_study(tmp_path, recipes=[("default", 3)], test_only=["greek"]))
    view = open_tables(tmp_path / "tables", ReportSettings())
    view = changed(view, "cross_groups", {"group": "7", "other": "greek"}, accuracy=95.0)
    assert "group greek is extra" in said(view, "Summary")
    assert "highest with the models of group 7, at 95.0%" in said(view, "Groups")


def test_held_out_separability_is_explained_tempered_and_ranked_only_over_several_runs(tmp_path):
    study_with_held_out(tmp_path, recipes=[("default", 9)], shares=[0.5])
    view = open_tables(tmp_path / "tables", ReportSettings())
    text = said(changed(view, "model_ranks", {"measure": "gadd"}, rho=0.25), "Divergence")
    assert "along one training run is weak evidence. It is optimistic in group 6," in text
    assert "rank correlation with accuracy is 0.25 for GADD" in text
    assert "rank correlation" not in said(replace(view, recipes=["default"]), "Divergence")
    assert "recipe" not in said(view, "Summary")


def test_the_summary_has_few_numbers_and_spells_out_gadd_before_using_it(three):
    text = said(three, "Summary")
    assert text.startswith("This is 4 minutes of recorded speech, in 3 groups by age.")
    assert text[text.index("GADD") :].startswith("GADD, the global mean of the Average Divergence")
    assert len(text.split()) < 170 and len(re.findall(r"\d[\d.]*", text)) <= 10


def test_the_summary_says_when_speech_is_synthetic_or_its_speakers_were_trained_on(three):
    assert "tested on new speakers" in said(three, "Summary")
    view = changed(replace(three, synthetic=True), "corpus", {"key": "same_speakers"}, text="true")
    text = said(view, "Summary")
    assert "synthetic speech" in text and "speakers it was trained on" in text


def test_the_best_group_is_ahead_only_of_those_that_adjusted_intervals_put_behind(three):
    best = "Group 7 is recognised best, with a phone accuracy of 80.0%. It is clearly ahead of "
    assert best + "every other group." in said(three, "Summary")
    assert "7 is ahead of 6 and 8." in said(three, "Groups")
    one = differing(three, "group_differences", {"group": "8"}, -9.0, -19.0, 1.0)
    assert best + "group 6, but not of 8." in said(one, "Summary")
    none = differing(one, "group_differences", {"group": "7"}, 9.0, -1.0, 19.0)
    assert "80.0%, but it is not shown to be ahead of any one group" in said(none, "Summary")


@pytest.mark.parametrize(
    ("table", "values", "sentence"),
    [
        ("group_tests", {"p": 0.06}, "do not show that the groups differ"),
        ("group_tests", {"p": NAN}, "no test of whether the groups differ"),
        ("groups", {"few_test_speakers": True}, "too few test speakers for a verdict"),
        ("iterations", {"accuracy": 50.0}, "accuracy is 50.0%, in all 3 groups"),
    ],
)
def test_no_group_is_called_best_without_support(three, table, values, sentence):
    text = said(changed(three, table, {}, **values), "Summary")
    assert sentence in text and "clearly ahead" not in text and "7 is recognised best" not in text


@pytest.mark.parametrize(
    ("deletions", "insertions", "working"),
    [(1501, 2, False), (2, 1501, False), (1800, 100, False), (900, 70, True), (100, 0, True)],
)
def test_a_broken_recogniser_is_named_and_gives_no_verdict(three, deletions, insertions, working):
    errors = {"deletions": deletions, "insertions": insertions, "reference_phones": 3405}
    view = changed(three, "iterations", {"group": "7"}, **errors)
    assert ("is not working in group 7" not in said(view, "Summary")) == working
    assert ("7 is recognised best" in said(view, "Summary")) == working
    assert ("holds in all 3 groups" in said(view, "Divergence")) == working
    assert ("hardest" in said(view, "Phones", group="7")) == working
    assert "hardest" in said(view, "Phones", group="6")


def test_two_test_speakers_give_no_verdict_on_the_paper(three):
    view = changed(three, "groups", {}, few_test_speakers=True)
    for section in ("Summary", "Divergence"):
        assert "cannot be judged, as there are fewer than 5 test speakers" in said(view, section)
    assert "holds" not in said(view, "Divergence")


def test_unequal_training_is_mentioned_only_where_it_is_unequal(three):
    assert "not even" not in said(three, "Summary")
    hours = 3 * three.rows("groups")["train_hours"].iloc[0]
    more = changed(three, "groups", {"group": "8"}, train_hours=hours)
    assert "group 8 trained on 3.0 times as much speech as group 6" in said(more, "Summary")
    more = changed(three, "groups", {"group": "8"}, train_speakers=12)
    assert "2.0 times as many speakers" in said(more, "Summary")


def test_the_verdict_on_the_paper_follows_the_interval_over_the_first_nine_iterations(three):
    assert "the claim holds in all 3 groups." in said(three, "Divergence")
    view = changed(three, "correlations", {"group": "7", "last_iteration": 9}, r_low=0.96)
    view = changed(view, "correlations", {"group": "8"}, r=0.9, r_low=0.8, r_high=0.96)
    verdict = "holds in group 6; it fails in group 8; it is left open in group 7."
    assert verdict in said(view, "Divergence")
    assert "too few iterations for a verdict" in said(view, "Divergence", "short")


def test_a_correlation_along_training_is_always_tempered(three):
    text = said(changed(three, "correlations", {}, r=0.99), "Summary")
    assert "tracks accuracy in all 3 groups. That says little, as " in text
    ahead = changed(
        changed(three, "correlations", {}, r=0.5), "correlations", {"measure": "gadd"}, r=0.9
    )
    assert "That is weak evidence" in said(ahead, "Summary")
    unsure = changed(three, "correlations", {}, r_low=-0.1)
    assert "not shown to track accuracy" in said(unsure, "Summary")


@pytest.mark.parametrize(
    ("r", "p", "sentence"),
    [
        (0.9, 0.01, "a higher GADD are recognised better"),
        (-0.9, 0.01, "a higher GADD are recognised worse"),
        (-0.49, 0.4, "not shown to tell which group"),
    ],
)
def test_gadd_orders_the_groups_only_if_its_test_says_so(three, r, p, sentence):
    view = changed(three, "across_groups", {}, r=r, p=p)
    assert sentence in said(view, "Summary")
    assert ("could be chance" in said(view, "Groups")) == (p > 0.05)


@pytest.mark.parametrize(
    ("low", "adds", "no_sign"), [(0.1, True, False), (-0.1, False, True), (NAN, False, False)]
)
def test_gadd_adds_to_likelihood_only_where_its_interval_says_so(three, low, adds, no_sign):
    text = said(changed(three, "correlations", {}, r_partial_low=low), "Divergence")
    assert ("GADD adds to" in text, "no sign that GADD" in text) == (adds, no_sign)


@pytest.mark.parametrize(
    ("rho", "pairs", "claimed"), [(-0.35, 1260, True), (-0.03, 99999, False), (-0.35, 20, False)]
)
def test_close_phones_are_said_to_be_confused_only_on_a_clear_correlation(
    three, rho, pairs, claimed
):
    view = changed(three, "phone_correlations", {}, rho_confusion=rho, pairs=pairs)
    assert ("Closer phones are confused more often" in said(view, "Phones")) == claimed


def test_the_hardest_phones_are_the_tables_first_five_with_their_clear_substitutes(three):
    a, b, c, d, e = three.of("default", "7").rows("hardest_phones")["phone"][:5]
    view = changed(three, "hardest_phones", {}, count_1=3, count_2=3)
    view = changed(view, "hardest_phones", {"phone": b}, heard_1="X", count_1=4)
    text = said(view, "Phones", group="7")
    assert f"For group 7, the hardest phones are {a}, {b}, {c}, {d} and {e}." in text
    assert f"most often takes {b} for X." in text


@pytest.mark.parametrize(
    ("high", "speakers", "interval", "verdict"),
    [
        (-1.0, 9, "1.0 to 5.0", "That difference is clear."),
        (1.0, 9, "−1.0 to 5.0", "do not show that there is a difference."),
        (-1.0, 3, "1.0 to 5.0", "too few test speakers for a verdict."),
    ],
)
def test_a_breakdown_gives_the_adjusted_difference_higher_value_first(
    three, high, speakers, interval, verdict
):
    view = differing(three, "breakdown_differences", {"group": ""}, -2.0, -5.0, high)
    view = changed(view, "breakdown_differences", {}, value="m", other="f")
    text = said(changed(view, "breakdown", {}, speakers=speakers), "Breakdown")
    assert f"2.0 points (95% interval {interval}) higher for “f” than for “m”, adjusted" in text
    assert text.endswith(verdict)


@pytest.mark.parametrize(
    ("best", "sign", "low", "clear"), [("default", -1, 1.0, True), ("short", 1, -1.0, False)]
)
def test_the_best_recipes_lead_has_the_sign_of_its_side(three, best, sign, low, clear):
    view = changed(three, "iterations", {"recipe": best}, accuracy=99.0)
    view = differing(view, "recipe_differences", {}, sign * 2.0, *sorted([sign * low, sign * 3.0]))
    assert f"by 2.0 points (95% interval {low} to 3.0)".replace("-", "−") in said(view, "Recipes")
    assert f"“{best}” {'is clearly the most' if clear else 'scores highest'}" in said(
        view, "Summary"
    )


@pytest.mark.parametrize(("gadd", "count"), [(200.0, ["1"]), (50.0, ["0"]), (100.0, [])])
def test_recipes_with_one_gadd_neither_agree_nor_disagree(three, gadd, count):
    view = changed(three, "iterations", {}, gadd=100.0)
    view = changed(view, "iterations", {"recipe": "short"}, accuracy=99.0, gadd=gadd)
    view = differing(view, "recipe_differences", {}, 2.0, 1.0, 3.0)
    assert re.findall(r"higher GADD in (\d) of the 1 pair", said(view, "Recipes")) == count


@pytest.mark.parametrize(
    ("p", "sentence"),
    [
        (0.0002, "The groups differ in accuracy: F(1.0, 7.5) = 9.2, p < 0.001."),
        (0.31, "do not show that the groups differ in accuracy: F(1.0, 7.5) = 9.2, p = 0.31."),
    ],
)
def test_groups_are_said_to_differ_only_if_their_test_says_so(three, p, sentence):
    view = changed(three, "group_tests", {}, f=9.2, df_groups=1.0, df_speakers=7.5, p=p)
    assert sentence in said(view, "Groups")
    assert ("is ahead of" in said(view, "Groups")) == (p < 0.05)
    assert sentence in listings.group_differences(view.of("default")).caption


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
