"""Files of every format version that was ever released must still open, whole.

Those in data/stored were written once, from data/htk-tiny. Never write them again: when a format
changes, add a file and a test for the new version.
"""

from pathlib import Path

import numpy as np

from hmmdiv import load_models
from hmmdiv.features import store
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.model import storage
from hmmdiv.settings.features import FeatureSettings

STORED = Path(__file__).parent / "data" / "stored"


def assert_same(found, expected):
    for one, other in zip(found, expected, strict=True):
        np.testing.assert_array_equal(one, other)


def test_the_current_versions_have_their_files():
    assert (STORED / f"models-{storage.FORMAT_VERSION}.npz").exists()
    assert (STORED / f"features-{store.VERSION}.mfcc").exists()


def test_a_model_file_of_version_1_opens_whole(tiny):
    models = load_models(STORED / "models-1.npz")
    before, after = (load_models(tiny / name) for name in ("before.mmf", "after.mmf"))
    assert list(models) == [*after, "sp"]
    assert_same(models.mixtures, after.mixtures)
    assert_same(models.topologies["AA"], after.topologies["AA"])
    assert models.topologies["sp"].states == models.topologies["sil"].states[1]
    assert models["sp"].skip == 0.7
    np.testing.assert_array_equal(models.variance_floor, after.variance_floor)
    assert models.features == FeatureSettings(
        normalize=True, warp=True, splice=1, lda_dimensions=39
    )
    assert models.bigram.phones == list(after)
    np.testing.assert_allclose(np.exp(models.bigram.log_probabilities), np.full((7, 7), 1 / 7))
    assert models.phone_counts == {"S": 11, "M": 14}
    assert models.lexicon == {"seam": ["S IY M", "S IY"]}

    assert_same(models.front_end.warp_reference, after.mixtures.take([0]))
    np.testing.assert_array_equal(models.front_end.projection, 2 * np.eye(39))
    assert_same(models.front_end.target.mixtures, before.mixtures)
    assert_same(models.front_end.first_pass, after.mixtures)


def test_a_feature_store_of_version_1_opens_whole(tiny):
    features = store.FeatureStore(STORED / "features-1.mfcc", FeatureSettings())
    expected = [read_features(tiny / "u2.mfc")[:4], read_features(tiny / "u1.mfc")[:9]]
    np.testing.assert_array_equal(features.read(["été", "u1"]), np.concatenate(expected))
