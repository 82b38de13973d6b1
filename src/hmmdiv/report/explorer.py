"""The data behind the page's ADD explorer."""

import base64
from typing import Any

import numpy as np
from matplotlib import colormaps

from hmmdiv.analysis.matrices import AddMatrix
from hmmdiv.report.figures.matrices import ADD_COLOURS, PAPER_ITERATIONS
from hmmdiv.report.view import View

MOST_VALUES = 4_000_000
"""About 20 MB of page. Past this, only the paper's iterations and the last are included."""


def explorer_data(study: View) -> dict[str, Any]:
    """Each series of matrices as little-endian float32 in base64, with the colour scale."""
    found: dict[tuple[str, str, str], dict[int, AddMatrix]] = {}
    recipes = study.main_recipes
    shown = {key: matrix for key, matrix in study.matrices.items() if key.recipe in recipes}
    for key, matrix in shown.items():
        found.setdefault((key.recipe, key.group, key.method), {})[key.iteration] = matrix
    thinned = sum(matrix.add.size for matrix in shown.values()) > MOST_VALUES
    series = []
    for (recipe, group, method), matrices in found.items():
        kept = [
            k for k in sorted(matrices) if not thinned or k in (*PAPER_ITERATIONS, max(matrices))
        ]
        phones = study.of(recipe, group).phone_order(matrices[kept[-1]].phones)
        values = np.array([matrices[k].in_order(phones).add for k in kept], "<f4")
        series.append(
            {
                "recipe": recipe,
                "group": group,
                "method": method,
                "iterations": kept,
                "phones": phones,
                "values": base64.b64encode(values.tobytes()).decode(),
            }
        )
    colours = colormaps[ADD_COLOURS](np.arange(256), bytes=True)[:, :3].tolist()
    return {"series": series, "colours": colours, "thinned": thinned}
