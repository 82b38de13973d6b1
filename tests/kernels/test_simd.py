import numpy as np
import pytest

from hmmdiv.kernels import simd
from hmmdiv.kernels.compiled import kernel


@kernel
def exp_and_log(values):
    exps, logs = np.empty_like(values), np.empty_like(values)
    for at in range(0, len(values), simd.lanes_of(values)):
        simd.store(exps, at, simd.exp(simd.fill(values, 0) - simd.load(values, at)))
        simd.store(logs, at, simd.log(simd.load(values, at)))
    return exps, logs


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float32, 4e-6), (np.float64, 1e-14)])
def test_exp_and_log_agree_with_numpy(dtype, tolerance):
    values = np.geomspace(1e-6, 59, 16_000).astype(dtype)
    exps, logs = exp_and_log(values)
    np.testing.assert_allclose(exps, np.exp(-values.astype(float)), rtol=tolerance)
    np.testing.assert_allclose(logs, np.log(values.astype(float)), rtol=tolerance, atol=tolerance)


def test_exp_of_an_impossible_score_is_tiny_and_not_nan():
    exps, _ = exp_and_log(np.full(16, 1e30, np.float32))
    assert ((exps > 0) & (exps < 1e-25)).all()
