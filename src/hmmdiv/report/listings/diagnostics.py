"""Tables of the diagnostics that follow Bilmes (2006)."""

from hmmdiv.report.listing import Listing
from hmmdiv.report.listings.cells import records
from hmmdiv.report.view import View
from hmmdiv.report.wording import number


def aligned(view: View) -> Listing:
    """The speech that the models are set against."""
    rows = records(view.rows("aligned"))
    return Listing(
        "The test speech of this section, which follows J. Bilmes, “What HMMs can do” (2006). The "
        "final models align it with its transcripts. An utterance is left out if it is too short "
        "for its states, or has a phone with no model.",
        ["Group", "Utterances", "Left out", "Frames of phones"],
        [[r.group, *map(number, (r.utterances, r.unaligned, r.speech_frames))] for r in rows],
    )


def neighbours(view: View) -> Listing:
    """Bilmes's section 5."""
    rows = records(view.rows("neighbours"))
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
