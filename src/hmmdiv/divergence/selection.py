"""Which phones GADD covers, and GADD over the phones that all groups share."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from hmmdiv.divergence.add import add_matrices, global_mean, one_a_frame
from hmmdiv.divergence.chains import expected_frames
from hmmdiv.divergence.states import state_divergence
from hmmdiv.model.chains import PaddedChains
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import NON_SPEECH

LEARNT_SILENCE = "its model learnt silence"


class CommonGadd(NamedTuple):
    """GADD by one method over some chosen phones. The values are None with fewer than two."""

    method: str
    phones: int
    gadd: float | None = None
    gadd_per_frame: float | None = None
    mean_phone_frames: float | None = None


def measured_phones(folds: Sequence[ModelSet], min_examples: int) -> list[str]:
    """The phones that the final models of every fold of a group measure."""
    first, *others = (models.measured(min_examples) for models in folds)
    return [name for name in first if all(name in models for models in others)]


def reasons_left_out(
    models: ModelSet, folds: Sequence[ModelSet], spoken: Iterable[str], min_examples: int
) -> dict[str, str]:
    """Why each modelled or spoken phone is not measured, or "" if it is.

    `models` are one of the `folds`.
    """
    names = sorted({*spoken, *models} - NON_SPEECH)
    reasons = _own_reasons(models, names, min_examples)
    for other in folds:
        for name, reason in _own_reasons(other, names, min_examples, tell_none=False).items():
            if reason and not reasons[name]:
                reasons[name] = f"{reason} in another fold"
    return reasons


def phone_frames(models: ModelSet) -> dict[str, float]:
    """The expected number of frames in one pass through each model."""
    frames = expected_frames(PaddedChains.of(models.topologies.values())).sum(axis=1)
    return dict(zip(models, frames.tolist(), strict=True))


def common_gadd(
    models: ModelSet, phones: Sequence[str], methods: Sequence[str], seed: int
) -> Iterator[CommonGadd]:
    """GADD over `phones` by each method, and the same for each frame that two chains share."""
    if len(phones) < 2:
        yield from (CommonGadd(method, len(phones)) for method in methods)
        return
    models = models.select(phones)
    costs = [one_a_frame, *(state_divergence(method, seed) for method in methods)]
    shared_frames, *add = add_matrices(models, models, costs)
    duration = sum(phone_frames(models).values()) / len(phones)
    for method, matrix in zip(methods, add, strict=True):
        gadd, per_frame = (float(global_mean(m).mean()) for m in (matrix, matrix / shared_frames))
        yield CommonGadd(method, len(phones), gadd, per_frame, duration)


def _own_reasons(
    models: ModelSet, names: Sequence[str], min_examples: int, tell_none: bool = True
) -> dict[str, str]:
    counts, measured = models.phone_counts or {}, models.measured(min_examples)

    def reason(name: str) -> str:
        if name in measured:
            return ""
        if name in models and counts.get(name, 0) >= min_examples:
            return LEARNT_SILENCE
        if tell_none and not counts.get(name):
            return "no training examples"
        return f"fewer than {min_examples} training examples"

    return {name: reason(name) for name in names}
