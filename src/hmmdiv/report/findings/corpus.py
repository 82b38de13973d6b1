"""What speech the study used."""

from collections.abc import Iterator

from hmmdiv.report.findings.support import named
from hmmdiv.report.view import View
from hmmdiv.report.wording import counted, listed, number

# The other formats are layouts, which say nothing of whose speech it is.
_SOURCES = {"speechocean762": "speech from speechocean762", "timit": "speech in TIMIT's layout"}


def speech(view: View) -> Iterator[str]:
    """Its source, amount and groups, and who was tested."""
    source = "synthetic speech"
    if not view.synthetic:
        source = _SOURCES.get(view.about_corpus("format"), "recorded speech")
    groups, columns = len(view.groups), view.setting("group_by").split(", ")
    grouped = f", in {groups} groups by {listed(columns)}" * (groups > 1)
    yield f"This is {_duration(view.rows('groups')['hours'].sum())} of {source}{grouped}."
    tested = "new speakers"
    if view.same_speakers:
        tested = "other utterances of the speakers it was trained on"
    owner = "Each group has its own" if groups > 1 else "It trains one"
    yield f"{owner} recogniser of phones (speech sounds), which is tested on {tested}."
    yield "Its accuracy is 100% less its errors per 100 phones."
    if view.has("test_only", "group"):
        only = list(view.rows("test_only")["group"])
        yield f"The speech of {named(only)} is extra, and only tests the others' recognisers."


def size(view: View) -> Iterator[str]:
    """What was used and skipped, with the notes that reading the corpus left."""
    used, skipped = (int(view.rows(name)["utterances"].sum()) for name in ("groups", "skipped"))
    yield (
        f"The study used {counted(used, 'utterance')} of a corpus in the format "
        f"“{view.about_corpus('format')}”, and skipped {number(skipped) if skipped else 'none'}."
    )
    yield from view.rows("corpus", key="note")["text"]
    if credit := view.about_corpus("credit"):
        yield f"Credit: {credit}"


def _duration(hours: float) -> str:
    if hours >= 1.5:
        return f"{number(hours, 1)} hours"
    minutes = round(60 * hours)
    return counted(minutes, "minute") if minutes else "under a minute"
