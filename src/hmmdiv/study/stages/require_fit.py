"""Stop a study in which most of a group's recordings do not fit their transcripts."""

import sys
from pathlib import Path

from hmmdiv.errors import InputError
from hmmdiv.files.tsv import read_rows
from hmmdiv.study.layout import Layout

MOST = 0.5
_NAMED = 6


def run(output: Path, stop: bool) -> None:
    """Raise InputError if over half of a group's training or test transcripts are surely wrong."""
    layout = Layout(output)
    wrong = [row for row in read_rows(layout.screening) if float(row["wrong_share_low"]) > MOST]
    if not wrong:
        return
    lines = [
        "Most of these recordings fit their own transcripts no better than other recordings':",
        *(
            f"  group {row['group']}, {row['split']}: about {float(row['wrong_share']):.0%} of "
            f"{row['utterances']}"
            for row in wrong[:_NAMED]
        ),
        *[f"  and others, in {layout.screening}"] * (len(wrong) > _NAMED),
        "A column of the corpus's table may have slipped by a row or been sorted alone, or the "
        f"times or channel may be wrong. Listen to a few of those in {layout.suspect}.",
    ]
    if stop:
        remedy = "If they are right, set `diagnostics: {stop_on_wrong_transcripts: false}`."
        raise InputError("\n".join([*lines, remedy]))
    print("\n".join(lines), file=sys.stderr)
