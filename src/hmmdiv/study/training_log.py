"""A row of training.tsv, and its line of progress."""

from collections.abc import Mapping, Sequence

import numpy as np

from hmmdiv.model.model_set import ModelSet
from hmmdiv.training.schedule import Iteration

Row = Mapping[str, float | str | None]

_LINE = (
    "iteration {iteration}, log-likelihood {log_likelihood:.3f}, {gaussians} Gaussians, "
    "{frames:,} frames, {utterances:,} utterances, {floored_variances} floored, "
    "{starved_states} starved, {seconds:.1f} s"
)


def log_row(iteration: Iteration, with_mmi: bool, chosen: Sequence[bool] | None = None) -> Row:
    """The fit is that of the chosen utterances, or of all. Only MMI recipes have an objective."""
    weights, fit, objective = iteration.models.mixtures.weights, iteration.fit, iteration.objective
    if chosen is not None:
        fit, objective = fit.only(chosen), objective and objective.only(chosen)
    return {
        "iteration": iteration.number,
        "mixtures": weights.shape[1],
        "log_likelihood": round(fit.per_frame, 5),
        **({"mmi_objective": objective and round(objective.per_frame, 5)} if with_mmi else {}),
        "gaussians": weights.size,
        "parameters": free_parameters(iteration.models),
        "frames": fit.frames,
        "utterances": fit.utterances,
        "unaligned": len(fit.unaligned),
        **iteration.counts._asdict(),
        "seconds": round(iteration.seconds, 3),
    }


def free_parameters(models: ModelSet) -> int:
    """Returns how many means, variances, weights and transition probabilities are free to vary.

    A tied state counts once. Probabilities that sum to one count one fewer than their number.
    """
    states = np.unique(np.concatenate([one.states for one in models.topologies.values()]))
    gaussians = np.count_nonzero(models.mixtures.weights[states])
    count = gaussians * (2 * models.mixtures.means.shape[2] + 1) - len(states)
    for topology in models.topologies.values():
        arcs = np.count_nonzero(topology.closed_chain(), axis=1)
        count += np.maximum(0, arcs - 1).sum()
    return int(count)


def log_line(row: Row) -> str:
    """What a person watching the job is told."""
    objective = row.get("mmi_objective")
    return _LINE.format(**row) + ("" if objective is None else f", MMI objective {objective:.4f}")
