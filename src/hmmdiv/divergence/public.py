"""ADD, GADD and separability as `hmmdiv` exports them. docs/divergence.md has the equations."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from hmmdiv.arrays import Float64Array
from hmmdiv.divergence.add import add_matrices, global_mean
from hmmdiv.divergence.estimate import Estimate, mean_and_error
from hmmdiv.divergence.separability import mean_posterior
from hmmdiv.divergence.states import state_divergence
from hmmdiv.model.hmm import Hmm
from hmmdiv.model.model_set import ModelSet
from hmmdiv.parallel import one_blas_thread
from hmmdiv.settings.divergence import Method

if TYPE_CHECKING:
    import pandas as pd


def average_divergence(
    first: Hmm, second: Hmm, method: Method = "bound", *, seed: int = 0
) -> Estimate:
    """The Average Divergence Distance between two models, in nats.

    `method` is the divergence between two states: "bound" (the paper's), "matched", "variational"
    or "sampled". The result is a float, with a `standard_error` that is 0 unless it is sampled.
    """
    return Estimate.of(_add({"first": first}, {"second": second}, method, seed)[..., 0, 0])


def divergence_matrix(
    models: Mapping[str, Hmm],
    others: Mapping[str, Hmm] | None = None,
    *,
    method: Method = "bound",
    seed: int = 0,
    standard_errors: bool = False,
) -> "pd.DataFrame":
    """ADD between every model (rows) and every one of `others` (columns), or of the same set.

    With `standard_errors`, the table holds the Monte Carlo error of each value in its place.
    """
    import pandas as pd

    values, errors = mean_and_error(_add(models, others, method, seed), axes=2)
    return pd.DataFrame(
        errors if standard_errors else values,
        index=pd.Index(list(models), name="phone"),
        columns=pd.Index(list(models if others is None else others), name="other"),
    )


def global_divergence(
    models: Mapping[str, Hmm], method: Method = "bound", *, seed: int = 0
) -> Estimate:
    """GADD over every model given. The workflow's is that of `models.measured()`."""
    return Estimate.of(global_mean(_add(models, None, method, seed)))


@one_blas_thread()
def separability(models: Mapping[str, Hmm]) -> float:
    """The mean posterior probability of a typical frame's own phone, from chance up to 1.

    It needs no test data, and follows accuracy through training more closely than GADD does.
    The workflow's is that of `models.measured()`.
    """
    given = ModelSet.of(models)
    return mean_posterior(given, state_divergence("variational")(given.mixtures, given.mixtures))


@one_blas_thread()
def _add(
    models: Mapping[str, Hmm], others: Mapping[str, Hmm] | None, method: Method, seed: int
) -> Float64Array:
    first = ModelSet.of(models)
    second = first if others is None else ModelSet.of(others)
    return add_matrices(first, second, [state_divergence(method, seed)])[0]
