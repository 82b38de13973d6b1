"""Intervals and tests on a statistic that each group has, such as its final accuracy."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from hmmdiv.analysis.jackknife import ALPHA, ROUNDING, Jackknife, t_interval, why_no
from hmmdiv.arrays import Float64Array, IntArray

DIFFERENCE_COLUMNS = (
    *("difference", "low", "high", "reason", "p"),
    *("simultaneous_low", "simultaneous_high", "p_adjusted"),
)


class Contrasts(NamedTuple):
    """Some differences, with their standard errors and degrees of freedom."""

    values: Float64Array
    errors: Float64Array
    degrees_of_freedom: Float64Array

    def rows(self, comparisons: int) -> list[tuple[Any, ...]]:
        """The DIFFERENCE_COLUMNS of each: alone, and by Bonferroni's rule as one of so many."""
        from scipy.special import stdtr

        errors = np.where(self.errors > ROUNDING, self.errors, np.nan)
        p = 2 * stdtr(self.degrees_of_freedom, -np.abs(self.values) / errors)
        reasons = [why_no("interval", error) for error in self.errors]
        alone, together = t_interval(*self), t_interval(*self, ALPHA / max(1, comparisons))
        columns = (self.values, *alone, reasons, p, *together, np.minimum(1, comparisons * p))
        return list(zip(*columns, strict=True))


class OverallTest(NamedTuple):
    """An F test that the groups' values are all the same."""

    f: float = np.nan
    df_groups: float = np.nan
    df_speakers: float = np.nan
    p: float = np.nan
    reason: str = ""


class GroupEstimates:
    """One number for each group, and their covariance through the speakers that groups share."""

    def __init__(self, groups: Sequence[Jackknife]) -> None:
        rows = pd.factorize(np.array([name for group in groups for name in group.speakers]))[0]
        columns = np.repeat(np.arange(len(groups)), [len(group.speakers) for group in groups])
        deviations, present = np.zeros((2, rows.max() + 1, len(groups)))
        deviations[rows, columns] = np.concatenate([group.deviations for group in groups])
        present[rows, columns] = 1
        self.values = np.array([group.observed for group in groups])
        self._covariance = deviations.T @ deviations
        self._speakers = np.array([group.effective_speakers for group in groups])
        # The relative variance of each group's variance is 2 / df. Two groups' variances move
        # together as far as they share speakers.
        scale = np.sqrt(present.sum(axis=0) * [group.degrees_of_freedom for group in groups])
        self._unsteadiness = present.T @ present / np.outer(scale, scale)

    def contrasts(self, members: IntArray, weights: ArrayLike) -> Contrasts:
        """For each row of `members`, the sum of those groups' values times `weights`."""
        weights = np.asarray(weights, float)
        covariances = self._covariance[members[:, :, None], members[:, None, :]]
        errors = np.sqrt(np.maximum(0, covariances @ weights @ weights))
        degrees = self._degrees_of_freedom(members, weights**2)
        return Contrasts(self.values[members] @ weights, errors, degrees)

    def weighted(self, weights: Float64Array) -> Contrasts:
        """For each row of `weights`, the weighted sum of all the groups' values."""
        errors = np.sqrt(np.maximum(0, ((weights @ self._covariance) * weights).sum(axis=1)))
        degrees = self._degrees_of_freedom(np.arange(len(self.values))[None], weights**2)
        return Contrasts(weights @ self.values, errors, degrees)

    def each(self) -> Contrasts:
        """Each group's value by itself."""
        return self.contrasts(np.arange(len(self.values))[:, None], [1])

    def mean(self) -> Contrasts:
        """The unweighted mean of the groups' values."""
        count = len(self.values)
        return self.contrasts(np.arange(count)[None], np.full(count, 1 / count))

    def overall_test(self) -> OverallTest:
        """Brown and Forsythe's analysis of variance, with Box's degrees of freedom for the groups.

        Unlike Welch's, it inverts no variance. So it takes groups of two speakers, and groups that
        share them. For two groups it is the t test of their difference.
        """
        from scipy.special import fdtrc

        if len(self.values) < 2:
            return OverallTest(reason="one group")
        # values @ form @ values is the sum of squares between groups, weighted by their speakers.
        form = np.diag(self._speakers)
        form -= np.outer(self._speakers, self._speakers) / self._speakers.sum()
        product = form @ self._covariance
        expected = np.trace(product)
        if reason := why_no("test", np.sqrt(np.abs(expected))):
            return OverallTest(reason=reason)
        f = max(0.0, self.values @ form @ self.values / expected)
        df_groups = expected**2 / (product * product.T).sum()
        [df_speakers] = self._degrees_of_freedom(np.arange(len(form))[None], form.diagonal())
        return OverallTest(f, df_groups, df_speakers, fdtrc(df_groups, df_speakers, f))

    def _degrees_of_freedom(self, members: IntArray, weights: Float64Array) -> Float64Array:
        """Satterthwaite's, for weighted sums of the groups' variances.

        That is Welch's for separate speakers, and a paired test's for the same ones. When a small
        group's speakers happen to agree, Welch's is that of the large group, and covers 85%. So it
        is capped at what equal spreads would give (Bell and McCaffrey).
        """
        unsteadiness = self._unsteadiness[members[:, :, None], members[:, None, :]]
        parts = np.array([self._covariance.diagonal(), 1 / self._speakers])[:, members] * weights
        with np.errstate(invalid="ignore"):
            both = parts.sum(-1) ** 2 / np.einsum("spg,pgh,sph->sp", parts, unsteadiness, parts)
        return np.asarray(both.min(axis=0))
