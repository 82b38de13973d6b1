"""What the study found, in sentences computed from the tables."""

from collections.abc import Iterator

import pandas as pd

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.differences import MEAN_OF_GROUPS
from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import (
    CONTROLS,
    NEW_FEATURES,
    PAPER_R,
    PAPER_STEPS,
    headline,
    last_iterations,
)
from hmmdiv.report.differences import groups_verdict, interval_columns
from hmmdiv.report.view import View
from hmmdiv.report.wording import (
    counted,
    iterations_up_to,
    listed,
    measure_label,
    number,
    p_equals,
    span,
    with_interval,
)


def recipe_findings(view: View) -> list[str]:
    """A paragraph on each question, for one recipe."""
    questions = (_claim, _beyond_likelihood, _other_measures, _groups, _phones)
    return [paragraph for ask in questions if (paragraph := " ".join(ask(view)))]


def _where(view: View, rows: pd.DataFrame) -> str:
    """The groups of these rows, as the end of a sentence."""
    names, total = list(rows["group"]), len(view.groups)
    if not names:
        return "in none of the groups" if total > 1 else "nowhere"
    if total == 1:
        return f"in group {names[0]}"
    if len(names) == total:
        return "in both groups" if total == 2 else f"in all {total} groups"
    return f"in {len(names)} of {total} groups ({listed(names)})"


def _claim(view: View) -> Iterator[str]:
    gadd = view.rows("correlations", measure="gadd")
    early, whole = headline(gadd, whole=False), headline(gadd, whole=True)
    last = view.last_iteration
    window = iterations_up_to(min(last, PAPER_STEPS))
    known, holding = early[early["r"].notna()], early[early["r"] > PAPER_R]
    if known.empty:
        yield f"The paper's claim cannot be tested here: {early['reason'].iloc[0]}."
        return
    if last < PAPER_STEPS:
        yield "The paper's claim is about nine iterations, and this recipe has fewer."
    elif holding.empty:
        yield "The paper's claim does not hold here."
    else:
        yield f"The paper's claim holds here{' only in part' * (len(holding) < len(early))}."
    yield (
        f"Over {window}, the correlation between GADD and phone accuracy is "
        f"{span(known['r'], 3)}, which is above the paper's {PAPER_R} {_where(view, holding)}."
    )
    if len(known) < len(early):
        yield f"It is undefined {_where(view, early[early['r'].isna()])}."
    if not holding.empty and holding["r_low"].notna().all():
        sure = holding[holding["r_low"] > PAPER_R]
        yield f"Its whole 95% interval is above {PAPER_R} {_where(view, sure)}."
    if last > PAPER_STEPS:
        nines = gadd[gadd["last_iteration"] - gadd["first_iteration"] == PAPER_STEPS - 1]
        yield (
            f"Over all {last} iterations it is {span(whole['r'], 3)}, above {PAPER_R} "
            f"{_where(view, whole[whole['r'] > PAPER_R])}. Over other runs of nine it is "
            f"{span(nines['r'][nines['first_iteration'] > 1], 3)}."
        )


def _beyond_likelihood(view: View) -> Iterator[str]:
    table = view.rows("correlations")
    gadd = rows_where(headline(table, whole=True), measure="gadd")
    if any(NEW_FEATURES in str(reason) for reason in gadd["reason"]):
        yield "LDA changes the features on the way, so log-likelihood cannot serve as a control."
    if gadd["r_partial"].isna().all():
        return
    adding, opposing = gadd[gadd["r_partial_low"] > 0], gadd[gadd["r_partial_high"] < 0]
    if gadd["r_partial_low"].isna().all():
        yield "Without an interval, it is open whether GADD says more than log-likelihood."
    elif adding.empty:
        yield "There is no sign that GADD is a better guide to accuracy than log-likelihood."
    else:
        yield f"GADD adds to what log-likelihood says about accuracy {_where(view, adding)}."
    for whole in (False, True) if view.last_iteration > PAPER_STEPS else (True,):
        rows = headline(table, whole=whole)
        own, likelihood, count = (rows_where(rows, measure=name) for name in ("gadd", *CONTROLS))
        ahead = likelihood[likelihood["r"].to_numpy() > own["r"].to_numpy()]
        yield (
            f"Over {iterations_up_to(rows['last_iteration'].iloc[0])}, log-likelihood alone has "
            f"r = {span(likelihood['r'], 3)}, which beats GADD {_where(view, ahead)}, and the "
            f"iteration number has {span(count['r'], 3)}."
        )
    if (unsure := gadd["r_partial_low"].isna()).any() and not unsure.all():
        yield f"GADD's partial correlation has no interval {_where(view, gadd[unsure])}."
    yield f"Given log-likelihood, GADD's partial correlation is {span(gadd['r_partial'], 2)}."
    if not adding.empty:
        yield f"Its 95% interval is above zero {_where(view, adding)}."
    if not opposing.empty:
        yield (
            f"Its 95% interval is below zero {_where(view, opposing)}: there, a GADD higher than "
            "log-likelihood predicts goes with a lower accuracy."
        )


def _other_measures(view: View) -> Iterator[str]:
    whole = headline(view.rows("correlations"), whole=True)
    measures = whole[~whole["measure"].isin(CONTROLS)]
    lowest = measures.groupby("measure", sort=False)["r"].min(skipna=False).dropna()
    if len(lowest) < 2:
        return
    best = rows_where(measures, measure=lowest.idxmax())
    partial = f", with a partial correlation of {span(best['r_partial'], 2)}"
    if best["r_partial"].isna().all():
        partial = ""
    yield (
        f"Of the {len(lowest)} measures, “{measure_label(str(lowest.idxmax()))}” has the highest r "
        f"in its worst group: r = {span(best['r'], 3)} over "
        f"{iterations_up_to(view.last_iteration)}{partial}. "
        "This ranking uses the same test speakers, so it may flatter the winner."
    )


def _groups(view: View) -> Iterator[str]:
    final = last_iterations(view.rows("iterations"))
    yield f"Final accuracy is {span(final['accuracy'], 1)}%."
    if verdict := groups_verdict(view):
        yield verdict
    across = view.rows("across_groups", measure="gadd").iloc[0]
    if across["r"] == across["r"]:
        p = f" ({p_equals(across['p'])})" if pd.notna(across.get("p")) else ""
        yield (
            f"Across the {len(view.groups)} groups, accuracy correlates with GADD on their common "
            f"phones at r = {number(across['r'], 2)}{p}. The rank correlation, which is 1 if GADD "
            f"puts the groups in the order of their accuracy, is {number(across['rho'], 2)}."
        )
    if not (few := view.rows("groups", few_test_speakers=True)).empty:
        yield (
            f"There are fewer than {FEW_SPEAKERS} test speakers {_where(view, few)}, so intervals "
            f"there are {'too narrow' if view.bootstrapped else 'wide'}, or missing."
        )


def _phones(view: View) -> Iterator[str]:
    rho = view.rows("phone_correlations", method="bound")["rho_confusion"].dropna()
    if rho.empty:
        return
    yield (
        f"{'Closer phones are confused more often. ' * bool((rho < 0).all())}The rank correlation "
        f"between a pair's RADD and its confusions is {span(rho, 2)}."
    )
    cases = view.rows("closer", iteration=view.last_iteration, method="bound")
    phones = cases.groupby("group")["phone"].nunique().reindex(view.groups, fill_value=0)
    if cases.empty:
        yield "No final model is closer to another than to itself."
    else:
        yield (
            "The number of final models that are closer to another than to themselves is "
            f"{span(phones, 0)} a group."
        )


def recipes_finding(view: View) -> str:
    """Which recipe is best, and whether GADD would have said so. Empty if there is only one."""
    if len(view.recipes) == 1:
        return ""
    means = (
        last_iterations(view.rows("iterations")).groupby("recipe", sort=False)["accuracy"].mean()
    )
    best, second = means.sort_values(ascending=False, kind="stable").index[:2]
    ahead = view.rows("recipe_differences", recipe=best, other=second, group=MEAN_OF_GROUPS)
    behind = view.rows("recipe_differences", recipe=second, other=best, group=MEAN_OF_GROUPS)
    value, low, high = interval_columns(view)
    lead = (
        ahead[[value, low, high]].to_numpy(float)[0]
        if behind.empty
        else -behind[[value, high, low]].to_numpy(float)[0]
    )
    text = (
        f"Of {len(means)} recipes, “{best}” has the highest mean accuracy over groups, "
        f"{number(means[best], 2)}%. It leads “{second}” by "
        f"{with_interval(lead[0], lead[1], lead[2], 2)} points"
        f"{', which these test speakers do not tell from zero' * bool(lead[1] <= 0)}."
    )
    ranks = view.rows("recipe_ranks", measure="gadd", group=MEAN_OF_GROUPS)
    for pairs, agreeing in zip(ranks["pairs"], ranks["agreeing"], strict=True):
        if pairs:
            text += (
                f" GADD {'ranks' if agreeing == pairs else 'does not rank'} the recipes as "
                "accuracy does: their means agree on the order of "
                f"{agreeing} of {counted(pairs, 'pair')}."
            )
    return text
