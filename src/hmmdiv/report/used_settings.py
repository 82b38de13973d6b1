"""The settings that had a part in a recipe's results."""

from hmmdiv.report.listing import Listing
from hmmdiv.report.view import View
from hmmdiv.settings.recipe import RecipeSections

# The values at which these do nothing. So do an empty setting and a switch that is off.
_IDLE = {
    "features.splice": "0",
    "model.chain": "1",
    "training.mmi_iterations": "0",
    "training.pooled_iterations": "0",
    "training.speaker_share": "1",
}
# Each of these is read only if the other setting is in use.
_NEEDS = {
    "features.lda_dimensions": "features.splice",
    "training.lda_at": "features.splice",
    "training.mmi_boost": "training.mmi_iterations",
    "training.mmi_scale": "training.mmi_iterations",
    "training.prior_frames": "training.pooled_iterations",
}
# Settings that begin so are read by one format of corpus alone.
_OF_FORMAT = {"corpus.synthetic.": "synthetic", "corpus.speaker_from": "folder"}


def used_settings(view: View) -> dict[str, str]:
    """The text of each setting that the study or this view's recipe used, by its key."""
    rows = view.of(None).rows("settings")
    rows = rows[rows["recipe"].isin(["", view.recipe])]
    # Turning off what is not off by default is a choice, and stays in the list.
    chosen_if_off = {
        f"{section}.{name}"
        for section, defaults in RecipeSections().model_dump().items()
        for name, default in defaults.items()
        if default is not False
    }
    active = {}
    for key, saved in zip(rows["key"], rows["text"], strict=True):
        # A spreadsheet saves "false" in capitals.
        text = saved.lower() if saved in ("TRUE", "FALSE") else saved
        off = text == "false" and key not in chosen_if_off
        if not off and text.removesuffix(".0") not in ("", _IDLE.get(key)):
            active[key] = text
    unread = [key for key, needed in _NEEDS.items() if needed not in active]
    unread += [start for start, own in _OF_FORMAT.items() if own != active.get("corpus.format")]
    if active.get("recognition.bigram") == "none":
        unread.append("recognition.bigram_weight")
    used = {key: text for key, text in active.items() if not key.startswith(tuple(unread))}
    if "folds" in used and not view.same_speakers:
        used.pop("split", None)
    return used


def settings_listing(view: View) -> Listing:
    """`used_settings` as a table."""
    return Listing(
        "The settings that had a part in these results. Paths, filters and other free text are "
        "not recorded, as they could name a speaker. tables/settings.tsv has the unused ones too.",
        ["Setting", "Value"],
        [[key, text] for key, text in used_settings(view).items()],
        labels=2,
    )
