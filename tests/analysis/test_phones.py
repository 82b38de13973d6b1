import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import squareform

from hmmdiv.analysis.clustering import cluster_phones, leaf_order
from hmmdiv.analysis.matrices import AddMatrix, MatrixKey
from hmmdiv.analysis.phones import closer_table, pairs_table, phones_table

KEY = MatrixKey("r", "g", 1, "bound")
FINAL = {KEY: AddMatrix(["s", "z", "a"], np.array([[5.0, 4, 30], [4, 2, 20], [30, 20, 10]]))}
CONFUSIONS = pd.DataFrame(
    [("s", "s", 6), ("s", "a", 3), ("s", "", 1), ("a", "a", 4), ("", "a", 7)],
    columns=["phone", "heard", "count"],
).assign(recipe="r", group="g")
FOLDED = pd.DataFrame({"recipe": "r", "group": "g", "phone": [*"sza"], "scored_as": [*"ssa"]})
FOLDED["examples"] = [10, 20, 40]


def test_a_model_closer_to_another_than_to_itself_is_listed():
    assert closer_table(FINAL).to_numpy().tolist() == [[*KEY, "s", "z", -1]]


def test_a_phone_is_recognised_as_often_as_the_phone_it_is_scored_as():
    table = phones_table(FOLDED, CONFUSIONS, FINAL)
    assert list(table["recognised"]) == [60, 60, 100]
    assert list(table["mean_radd"]) == pytest.approx([24 / 3, 20 / 3, 30 / 3])


def test_phones_scored_as_one_share_their_mean_radd():
    table = pairs_table(phones_table(FOLDED, CONFUSIONS, FINAL), CONFUSIONS, FINAL)
    assert table[["phone", "other", "radd", "confusions", "rate"]].to_numpy().tolist() == [
        ["s", "a", (25 + 18) / 2, 3, 30],
        ["a", "s", (20 + 10) / 2, 0, 0],
    ]
    assert list(table["other_examples"]) == [40, 10 + 20]


@given(st.integers(0, 2**32 - 1), st.integers(2, 25))
def test_a_merges_height_is_the_mean_radd_between_its_clusters(seed, count):
    rng = np.random.default_rng(seed)
    # RADD may be negative, where a model is closer to another than to itself.
    distances = squareform(rng.uniform(-1, 9, count * (count - 1) // 2))
    own = rng.uniform(0, 5, count)
    matrix = AddMatrix([*map(str, range(count))], distances + (own[:, None] + own) / 2)
    merges = cluster_phones(matrix)
    assert sorted(leaf_order(matrix), key=int) == matrix.phones
    assert merges[0].height == pytest.approx(squareform(distances).min())
    for left, right, height in merges:
        between = distances[np.ix_([*map(int, left)], [*map(int, right)])]
        assert height == pytest.approx(between.mean())
