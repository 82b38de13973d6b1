"""The utterances that one tier of a Praat TextGrid marks."""

from pathlib import Path

from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text


def read_tier(path: Path, name: str | None) -> list[tuple[float, float, str]]:
    """The start, end and text of each labelled interval. A lone tier needs no name."""
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    # praatio would drop the last interval of a short-form file with no final line break.
    text = read_text(path).lstrip() + "\n"
    try:
        tiers = [
            (
                tier["name"].strip(),
                [(float(a), float(b), " ".join(said.split())) for a, b, said in tier["entries"]],
            )
            for tier in parseTextgridStr(text, includeEmptyIntervals=True)["tiers"]
            if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, ValueError, LookupError, AttributeError, TypeError, RecursionError):
        raise InputError(
            f"{path} is not a whole TextGrid in text form. In Praat, choose Save as text file."
        ) from None
    chosen = [tier for tier in tiers if name is None or tier[0].casefold() == name.casefold()]
    if len(chosen) != 1:
        names = ", ".join(f'"{tier[0]}"' for tier in tiers) or "none"
        raise InputError(
            f"{path} has these interval tiers: {names}. Set corpus.tier to the one that holds the "
            "speaker's utterances, and give it that name in every file."
        )
    _, intervals = chosen[0]
    for start, end, _ in intervals:
        if not 0 <= start < end:
            raise InputError(f"{path} has an interval from {start:g} to {end:g} s. Correct it.")
    return [interval for interval in intervals if interval[2]]
