"""Which of one group's phones are hardest, and whether close phones are confused."""

import math
from collections.abc import Iterator
from typing import Any

from hmmdiv.report.findings.support import broken, few, sound
from hmmdiv.report.view import View
from hmmdiv.report.wording import listed, number

HARDEST = 5

LEAST_RHO = 0.2
"""A weaker rank correlation is not called a tendency, however many pairs there are."""


def hardest(view: View) -> Iterator[str]:
    """The hardest phones, each with what it is most often taken for."""
    if not view.has("hardest_phones") or not broken(view).empty:
        return
    ranked = view.rows("hardest_phones")
    rows: list[Any] = list(ranked[ranked["recognised"] < 100][:HARDEST].itertuples())
    if not rows:
        return
    speakers = (
        f"the few test speakers of group {view.group}" if few(view) else f"group {view.group}"
    )
    phones = "phones are" if len(rows) > 1 else "phone is"
    yield f"For {speakers}, the hardest {phones} {listed(row.phone for row in rows)}."
    # A commonest substitute that was heard once, or ties with the next, is an accident.
    taken = [f"{r.phone} for {r.heard_1}" for r in rows if r.count_1 > max(1, r.count_2)]
    if taken:
        yield f"Where it hears another phone, the recogniser most often takes {listed(taken)}."


def closeness(view: View) -> Iterator[str]:
    """Whether the pairs whose models are close are the ones that get confused."""
    rows = view.rows("phone_correlations", method="bound").dropna(subset="rho_confusion")
    yield (
        "How close two phones' models are is given by RADD, the relative ADD: one model's ADD from "
        "the other, less that from itself."
    )
    if rows.empty or not sound(view):
        return
    rho, pairs = rows[["rho_confusion", "pairs"]].iloc[0]
    # Chance gives a standard error of 1/√n, and a pair's two directions count once.
    clear = -rho > max(LEAST_RHO, 2 / math.sqrt(pairs / 2))
    yield (
        f"Closer phones are {'' if clear else 'not shown to be '}confused more often "
        f"(rank correlation {number(rho, 2)})."
    )
