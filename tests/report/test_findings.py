from dataclasses import replace

import pytest

from hmmdiv.analysis.tables import rows_where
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
    view = changed(view, "recipe_differences", {}, difference=2.0, low=-1.0, high=3.0)
    text = recipes_finding(changed(view, "recipe_ranks", {}, agreeing=best))
    assert f"“{study.recipes[best]}” has the highest" in text and lead in text
    assert ("GADD does not rank", "GADD ranks")[best] in text
