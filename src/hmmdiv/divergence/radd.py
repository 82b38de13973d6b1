"""RADD from a matrix of ADD. It is apart from add.py so that tables can use it without models."""

import numpy as np

from hmmdiv.arrays import Float64Array


def relative(add: Float64Array) -> Float64Array:
    """RADD(a, b) = ADD(a, b) − ADD(a, a), over the last two axes (Silva and Narayanan, eq. 13)."""
    return add - np.diagonal(add, axis1=-2, axis2=-1)[..., None]
