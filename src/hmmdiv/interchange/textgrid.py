"""Praat TextGrids of alignments."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from praatio import textgrid

from hmmdiv.files.whole import written_whole

Interval = tuple[float, float, str]


def write_textgrid(path: Path, tiers: Mapping[str, Sequence[Interval]], seconds: float) -> None:
    """Write interval tiers in Praat's long text form. Gaps become unlabelled intervals."""
    grid = textgrid.Textgrid(0, seconds)
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, seconds))
    with written_whole(path) as partial:
        grid.save(str(partial), "long_textgrid", includeBlankSpaces=True)
