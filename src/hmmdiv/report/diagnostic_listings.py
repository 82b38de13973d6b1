"""The tables for readers of the optional analyses."""

from typing import Any

from hmmdiv.report.differences import about_differences, difference_cells, difference_header
from hmmdiv.report.listing import Listing
from hmmdiv.report.view import View
from hmmdiv.report.wording import DASH, missing_because, number


def cross_differences(view: View) -> Listing:
    """What speakers lose with another group's models."""
    names, note = view.flagged_groups()
    table = view.rows("cross_groups")
    rows: list[Any] = list(table.itertuples())
    header = difference_header(view)
    own = ["own", DASH][: len(header)]
    return Listing(
        "Each group's test speakers under each group's recogniser. The difference is from their "
        "own group's, in points, paired by speaker."
        + about_differences(view, len(rows) - len(names), "pairs of groups")
        + " Perplexity is that of their references under the recogniser's bigram: where it rises, "
        "the prompts differ as well as the voices." + note + missing_because(table["reason"]),
        ["Speakers", "Models", "Accuracy (%)", *header, "Perplexity"],
        [
            [
                *(names[row.other], row.group, number(row.accuracy, 2)),
                *(own if row.group == row.other else difference_cells(view, row)),
                number(row.bigram_perplexity, 1),
            ]
            for row in sorted(rows, key=lambda row: view.groups.index(row.other))
        ],
        labels=2,
    )


def aligned(view: View) -> Listing:
    """The speech that the models are set against."""
    rows: list[Any] = list(view.rows("aligned").itertuples())
    return Listing(
        "The test speech of this section, which follows J. Bilmes, “What HMMs can do” (2006). The "
        "final models align it with its transcripts. An utterance is left out if it is too short "
        "for its states, or has a phone with no model.",
        ["Group", "Utterances", "Left out", "Frames of phones"],
        [[r.group, *map(number, (r.utterances, r.unaligned, r.speech_frames))] for r in rows],
    )


def neighbours(view: View) -> Listing:
    """Bilmes's section 5."""
    rows: list[Any] = list(view.rows("neighbours").itertuples())
    return Listing(
        "Lower bounds on the information between the statics of neighbouring frames. An HMM that "
        "described the frames exactly would have at least 2 to that power states (Bilmes 2006, "
        "theorem 5.1). Given the aligned state an HMM takes it to be 0, as its own samples show; "
        "2 to the power of what is left is how many ways a state would have to split. No bound "
        "can pass the ceiling that the number of pairs sets.",
        [
            *("Group", "Frames of", "Pairs", "Ceiling (bits)", "Bits", "Least states"),
            *("Bits given the state", "Least splits"),
        ],
        [
            [
                *(r.group, r.source, number(r.pairs), number(r.ceiling, 1), number(r.bits, 2)),
                *(number(r.least_states, 1), number(r.bits_given_state, 2)),
                number(r.least_splits, 1),
            ]
            for r in rows
        ],
        labels=2,
    )
