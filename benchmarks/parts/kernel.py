"""How near the scoring kernel comes to the machine's rate of float32 matrix products."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from benchmarks.processes import cpu_a_call
from benchmarks.random_models import FEATURES, GAUSSIANS, random_mixtures
from benchmarks.setting import Setting
from benchmarks.table import Row, difference
from hmmdiv.kernels.gaussians import expand, gaussians_of, score, tile

STATES, FRAMES = 120, 400
SQUARE_SIZES = (256, 512, 1024, 2048)


def measure(setting: Setting) -> Iterator[Row]:
    """Only the product's own operations count, though the time includes the log-sum-exp."""
    rng = np.random.default_rng(0)
    weights, means, variances = random_mixtures(rng, STATES)
    frames = rng.standard_normal((FRAMES, FEATURES), np.float32)
    gaussians = gaussians_of(weights, means, variances, np.float32)
    scores = partial(score, tile(gaussians, np.arange(STATES)), expand(gaussians, frames))
    ours = 2 * FRAMES * STATES * GAUSSIANS * (2 * FEATURES + 1) / cpu_a_call(scores, 10)
    peak = max(_product_rate(rng, size) for size in SQUARE_SIZES)

    densities = norm.logpdf(frames[:20, None, None], means, np.sqrt(variances)).sum(axis=3)
    largest = np.abs(scores()[:20, :STATES] - logsumexp(densities, b=weights, axis=2)).max()
    yield Row(
        f"Scoring kernel, {STATES} states of {GAUSSIANS} Gaussians, one core",
        f"{ours / 1e9:.0f} GFLOP/s",
        f"OpenBLAS sgemm {peak / 1e9:.0f} GFLOP/s",
        f"{ours / peak:.0%}",
        check=difference("scores and scipy's", largest, 1e-3),
    )


def _product_rate(rng: np.random.Generator, size: int) -> float:
    first, second, product = rng.standard_normal((3, size, size), np.float32)
    return 2 * size**3 / cpu_a_call(lambda: np.matmul(first, second, out=product))
