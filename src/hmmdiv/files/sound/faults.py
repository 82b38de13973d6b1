"""Why a recording cannot be used."""

CONVERT = "ffmpeg -i IN OUT.wav"


class Unusable(Exception):
    """Its arguments are the kind of fault and the reason."""


def cut_short(path: str) -> Unusable:
    """The fault of a file that holds less sound than its header states."""
    return Unusable(
        "truncated recording",
        f"{path} is cut short or has parts missing. Copy it again, or if it plays whole, "
        f"convert it: {CONVERT}",
    )


def damaged(path: str) -> Unusable:
    """The fault of a file at which the decoder stops."""
    return Unusable(
        "damaged recording",
        f"{path} is damaged or cut short. Copy it again, or if it plays whole, "
        f"convert it: {CONVERT}",
    )
