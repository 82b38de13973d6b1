"""Whether the divergence between models tracks their accuracy."""

from collections.abc import Iterator

import pandas as pd

from hmmdiv.analysis.jackknife import ALPHA
from hmmdiv.analysis.tables import rows_where
from hmmdiv.analysis.tracking import NEW_FEATURES, PAPER_R, PAPER_STEPS, headline
from hmmdiv.report.cautions import HELD_OUT
from hmmdiv.report.findings.support import broken, of_sound_groups, sound, where, why_unsound
from hmmdiv.report.view import View
from hmmdiv.report.wording import (
    iterations_up_to,
    listed,
    measure_label,
    number,
    p_equals,
    span,
)

# The dullest curves first. The first release's tables lack −1/iteration.
_DULL_CURVES = {
    "minus_inverse_iteration": "−1/iteration, a curve that knows nothing of the models,",
    "log_likelihood": "the likelihood of the training speech",
    "iteration": "the iteration number",
}
_CONTROLS = {
    "minus_inverse_iteration": "−1/iteration",
    "log_likelihood": "log-likelihood, the models' fit to their training speech",
}


def _correlations(view: View, measure: str, *, whole: bool = True) -> pd.DataFrame:
    """A measure's rows for the sound groups that have an r."""
    rows = headline(view.rows("correlations", measure=measure), whole=whole)
    return of_sound_groups(view, rows).dropna(subset="r")


def _no_verdict(view: View, question: str, *, whole: bool) -> str:
    """Why no group has a correlation of GADD that can be judged, with any that can be given."""
    rows = headline(view.rows("correlations", measure="gadd"), whole=whole)
    if sound(view) or rows["r"].isna().all():
        return f"{question} cannot be tested here: {rows['reason'][rows['r'].isna()].iloc[0]}."
    text = f"{question} cannot be judged, as {why_unsound(view)}."
    if broken(view).empty:
        text += (
            f" Their correlation over {iterations_up_to(rows['last_iteration'].iloc[0])} is "
            f"{span(rows['r'], 2)}, but any two rising curves correlate."
        )
    return text


def tracking(view: View) -> Iterator[str]:
    """The short answer: along training, against a dull curve, and across groups."""
    yield (
        "GADD, the global mean of the Average Divergence Distance (ADD), says how far apart the "
        "models of different phones are."
    )
    gadd = _correlations(view, "gadd")
    if gadd.empty:
        yield _no_verdict(view, "Whether it tracks accuracy", whole=True)
        return
    rising = gadd[gadd["r_low"] > 0]
    if rising.empty:
        yield "It is not shown to track accuracy during training."
    else:
        yield f"During training it tracks accuracy {where(view, rising['group'])}."
        yield _against_a_dull_curve(view, rising)
    if (across := _across(view)) is None:
        return
    if across["p"] < ALPHA:
        way = "better" if across["r"] > 0 else "worse"
        yield f"Groups with a higher GADD are recognised {way}."
    else:
        yield "It is not shown to tell which group is recognised best."


def _against_a_dull_curve(view: View, rising: pd.DataFrame) -> str:
    for measure, curve in _DULL_CURVES.items():
        both = rising.merge(_correlations(view, measure), on="group", suffixes=("", "_dull"))
        if both.empty:
            continue
        level = both["group"][both["r_dull"] >= both["r"]]
        if level.empty:
            break
        place = f" {where(view, level)}" * (len(level) < len(rising))
        return f"That says little, as {curve} does at least as well{place}."
    return "That is weak evidence, as any two rising curves correlate."


def _across(view: View) -> pd.Series | None:
    """GADD's row of across_groups.tsv, if it has a test and every group is sound."""
    row = view.rows("across_groups", measure="gadd").iloc[0]
    return row if pd.notna(row.get("p")) and not why_unsound(view) else None


def across_groups(view: View) -> Iterator[str]:
    """The numbers behind the last sentence of `tracking`."""
    if (row := _across(view)) is not None:
        yield (
            f"With a point for each group, the correlation between accuracy and GADD over the "
            f"phones that all groups share is r = {number(row['r'], 2)} ({p_equals(row['p'])})"
            f"{', which could be chance' * bool(row['p'] >= ALPHA)}."
        )


def papers_claim(view: View) -> Iterator[str]:
    """The claim holds or fails in a group only if the whole interval of r says so."""
    yield (
        "Silva and Narayanan [1] claim that the correlation r between GADD and accuracy is above "
        f"{PAPER_R} over nine iterations of training."
    )
    rows = _correlations(view, "gadd", whole=False)
    if rows.empty:
        yield _no_verdict(view, "That", whole=False)
        return
    window = iterations_up_to(min(view.last_iteration, PAPER_STEPS))
    yield f"Over {window}, r is {span(rows['r'], 3)}."
    if view.last_iteration < PAPER_STEPS:
        yield "This recipe has too few iterations for a verdict."
        return
    holds, fails = rows["r_low"] > PAPER_R, rows["r_high"] < PAPER_R
    verdicts = {"holds": holds, "fails": fails, "is left open": ~holds & ~fails}
    found = [
        f"{word} {where(view, rows['group'][at])}" for word, at in verdicts.items() if at.any()
    ]
    yield f"By its 95% interval, the claim {'; it '.join(found)}."
    if view.bootstrapped:
        yield "These tables' intervals are too narrow, so that is not firm."
    if fault := why_unsound(view):
        yield f"As {fault}, no verdict is drawn there."


def controls(view: View) -> Iterator[str]:
    """GADD beside the controls over the whole run, and whether it adds to log-likelihood."""
    gadd = _correlations(view, "gadd")
    if not gadd.empty:
        others = [
            f"{span(rows['r'], 2)} for {name}"
            for measure, name in _CONTROLS.items()
            if not (rows := _correlations(view, measure)).empty
        ]
        yield (
            f"Over {iterations_up_to(view.last_iteration)}, r is "
            f"{listed([f'{span(gadd.r, 2)} for GADD', *others])}."
        )
    reasons = headline(view.rows("correlations", measure="gadd"), whole=True)["reason"]
    if any(NEW_FEATURES in reason for reason in reasons):
        yield (
            "Linear discriminant analysis changes the features on the way, so log-likelihood "
            "cannot serve as a control."
        )
    elif not (adding := gadd[gadd["r_partial_low"] > 0]).empty:
        yield f"GADD adds to what log-likelihood says of accuracy {where(view, adding['group'])}."
    elif gadd["r_partial_low"].notna().any():
        yield "There is no sign that GADD is a better guide to accuracy than log-likelihood."


def model_sets(view: View) -> Iterator[str]:
    """How measures rank the models of several training runs, which no dull curve can pass."""
    held_out = not _correlations(view, HELD_OUT).empty
    if held_out:
        yield (
            "Held-out separability is how surely the models pick the right phone in speech that "
            f"they were not trained on. Its r is {span(_correlations(view, HELD_OUT)['r'], 2)}, "
            "which along one training run is weak evidence."
        )
    if held_out and view.has("held_out"):
        same = list(dict.fromkeys(view.rows("held_out", held_out="utterances")["group"]))
        if same:
            yield f"It is optimistic {where(view, same)}, as no speaker could be held out."
    if len(view.recipes) == 1 or not view.has("model_ranks", "rho"):
        return
    ranks = of_sound_groups(view, view.rows("model_ranks", base_recipe="")).dropna(subset="rho")
    found = [
        f"{number(rows['rho'].mean(), 2)} for {measure_label(measure)}"
        for measure in ("gadd", HELD_OUT, "log_likelihood", "train_hours")
        if not (rows := rows_where(ranks, measure=measure)).empty
    ]
    if found:
        yield (
            "Over a group's models from all recipes, the mean rank correlation with accuracy is "
            f"{listed(found)}."
        )
