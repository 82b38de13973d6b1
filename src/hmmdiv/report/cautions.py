"""Sentences for the captions of results that could mislead without them."""

from hmmdiv.analysis.training_size import UNEQUAL
from hmmdiv.report.view import View
from hmmdiv.report.wording import listed, span

HELD_OUT = "held_out_separability"


def about_sizes(view: View) -> str:
    """How much speech trained the groups, for wherever their divergences are compared."""
    if len(view.groups) < 2:
        return ""
    groups = view.of(view.recipe or view.main_recipes[0]).rows("groups")
    # The first release's tables count the training speech in utterances only.
    unit, decimals = ("hours", 2) if "train_hours" in groups else ("utterances", 0)
    sizes = groups[["train_speakers", f"train_{unit}"]]
    speakers, amount = sizes.to_numpy(float).T
    text = f"{span(speakers, 0)} speakers, {span(amount, decimals)} {unit}"
    if (sizes.max() > UNEQUAL * sizes.min()).any():
        return f" Training sizes differ ({text}), which affects divergences."
    return f" Training sizes are alike ({text})."


def about_held_out(view: View) -> str:
    """What held-out separability is, and the groups in which it is optimistic."""
    text = (
        " Held-out separability is the mean probability given to the right phone, on training "
        "speech that a second set of models did not train on."
    )
    if not view.has("held_out"):
        return text
    if groups := list(view.rows("held_out", held_out="utterances")["group"].unique()):
        text += (
            f" In group{'s' * (len(groups) > 1)} {listed(groups)}, utterances were held out in "
            "place of speakers, which makes it optimistic."
        )
    return text
