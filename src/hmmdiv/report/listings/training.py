"""Tables of what training chose or set aside: warps, search weights and held-out speech."""

from hmmdiv.report.cautions import about_held_out
from hmmdiv.report.listing import Listing
from hmmdiv.report.listings.cells import records
from hmmdiv.report.view import View
from hmmdiv.report.wording import DASH, listed, number


def warps_by_group(view: View) -> Listing:
    """The numbers behind the figure of warps."""
    table = view.rows("warps")
    columns = ["least", "lower_quartile", "median", "upper_quartile", "most"]
    return Listing(
        "Warps by group. A speaker whose formants are 1.25 times the typical has a warp of 0.8.",
        ["Group", "Speakers", *(name.replace("_", " ").capitalize() for name in columns)],
        [
            [row["group"], number(row["speakers"]), *(number(row[name], 2) for name in columns)]
            for _, row in table.iterrows()
        ],
    )


def tuning(view: View) -> Listing:
    """The weight and penalty that recognition used."""
    rows, folds = view.rows("tuning"), view.has("tuning", "fold")
    source = "a quarter of the training speakers"
    if view.has("held_out"):
        kinds = sorted(set(view.rows("held_out")["held_out"]) - {"nothing"})
        source = f"held-out training {listed(kinds or ['speech'])}"
    return Listing(
        "The bigram weight and insertion penalty that recognition used. Those that the config does "
        f"not give were chosen on {source}, with models trained on the rest and no test speech. "
        "The accuracy is of that speech, as a mean over the groups."
        + " Where it is missing, nothing could be held out, so the weights are the fixed defaults."
        * bool(rows["accuracy"].isna().any()),
        [*["Fold"] * folds, "Bigram weight", "Insertion penalty", "Held-out accuracy (%)"],
        [
            [
                *[number(r.fold)] * folds,
                *(number(v, 2) for v in (r.bigram_weight, r.insertion_penalty, r.accuracy)),
            ]
            for r in records(rows)
        ],
        int(folds),
    )


def held_out(view: View) -> Listing:
    """The training speech on which weights are chosen and separability is measured."""
    rows = view.rows("held_out")
    folds, why = view.has("held_out", "fold"), bool((rows["reason"] != "").any())
    return Listing(
        "The training speech that was held out, to choose the search weights and to measure "
        "separability. The models that are tested were trained on it too." + about_held_out(view),
        [
            *("Group", *["Fold"] * folds, "Held out", *["Because"] * why),
            *("Held-out speakers", "Utterances", "Seconds"),
        ],
        [
            [
                *(r.group, *[number(r.fold)] * folds, r.held_out, *[r.reason or DASH] * why),
                *map(number, (r.speakers, r.utterances, r.seconds)),
            ]
            for r in records(rows)
        ],
        2 + folds + why,
    )
