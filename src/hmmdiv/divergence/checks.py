"""What model sets must satisfy before a distance between them means anything."""

from hmmdiv.divergence.blocks import blocks_of
from hmmdiv.errors import InputError
from hmmdiv.model.model_set import ModelSet

_ADD_AN_EXIT = (
    "Add an exit, by letting a row of the transitions add up to less than 1 "
    "(from_hmmlearn does, given `frames`)."
)


def require_comparable(first: ModelSet, second: ModelSet) -> None:
    """Refuse an empty set, and sets that are known to be trained on different features."""
    if not (first and second):
        raise InputError("There are no models to compare. Give at least one.")
    if not first.shares_space_with(second):
        one, other = map(_described, (first, second))
        if one == other:
            other = "another LDA projection of the same"
        raise InputError(
            f"Models of {one} cannot be compared with models of {other}. "
            "Train both on the same features."
        )


def _described(models: ModelSet) -> str:
    settings = f" ({models.features})" if models.features else ""
    return f"{models.mixtures.means.shape[2]} features{settings}"


def require_one_to_end(first: ModelSet, second: ModelSet) -> None:
    """Refuse sets with a pair whose product chain can run for ever."""
    if (one := _endless(first)) is not None and (other := _endless(second)) is not None:
        raise InputError(
            f'ADD does not exist between "{one}" and "{other}": both can run for ever, so the sum '
            f"over frames has no limit. {_ADD_AN_EXIT}"
        )


def require_all_to_end(models: ModelSet) -> None:
    """Refuse a set in which some state's expected number of frames is infinite."""
    if (name := _endless(models)) is not None:
        raise InputError(f'"{name}" can run for ever, so it has no mean length. {_ADD_AN_EXIT}')


def _endless(models: ModelSet) -> str | None:
    for block in blocks_of(models):
        if (endless := block.chains.endless()).any():
            return list(models)[block.positions[endless.argmax()]]
    return None
