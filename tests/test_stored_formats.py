"""Files of every format version that was ever released must still open, whole.

Those in data/stored were written once, from data/htk-tiny. Never write them again: when a format
changes, add a file and a test for the new version.
"""

from pathlib import Path

import numpy as np
import soundfile

from hmmdiv import load_models
from hmmdiv.features import store
from hmmdiv.features.extraction import extract_features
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
        normalize=True, warp=True, splice=1, lda_dimensions=39, trim_silence=False, exact_rate=True
    )
    assert models.search is None
    assert models.bigram.phones == list(after)
    np.testing.assert_allclose(np.exp(models.bigram.log_probabilities), np.full((7, 7), 1 / 7))
    assert models.phone_counts == {"S": 11, "M": 14}
    assert models.lexicon == {"seam": ["S IY M", "S IY"]}

    assert_same(models.front_end.warp_reference, after.mixtures.take([0]))
    np.testing.assert_array_equal(models.front_end.projection, 2 * np.eye(39))
    assert_same(models.front_end.target.mixtures, before.mixtures)
    assert_same(models.front_end.first_pass, after.mixtures)


def test_a_model_file_of_version_2_opens_whole(tiny):
    models, after = load_models(STORED / "models-2.npz"), load_models(tiny / "after.mmf")
    assert list(models) == [*after, "sp"]
    assert_same(models.mixtures, after.mixtures)
    assert_same(models.topologies["AA"], after.topologies["AA"])
    assert models.features == FeatureSettings(
        sample_rate=44100, trim_silence=True, exact_rate=False
    )
    assert models.search == (9.5, -2)


def test_a_model_of_version_1_keeps_its_features_and_finds_its_store(tiny):
    settings = load_models(STORED / "models-1.npz").features
    frames, positions = extract_features(*soundfile.read(tiny / "u1.wav"), settings)
    np.testing.assert_allclose(frames, read_features(tiny / "u1.mfc"), atol=1e-3)
    assert positions.tolist() == list(range(len(frames)))
    assert settings.store_name == "htk-16000"
    assert settings.model_copy(update={"sample_rate": 44100}).store_name == "htk-44100"
    assert store.FeatureStore(STORED / "features-1.mfcc", settings).lengths(["u1"]) == [9]


def test_a_feature_store_of_version_1_opens_whole(tiny):
    features = store.FeatureStore(STORED / "features-1.mfcc", FeatureSettings())
    expected = [read_features(tiny / "u2.mfc")[:4], read_features(tiny / "u1.mfc")[:9]]
    np.testing.assert_array_equal(features.read(["été", "u1"]), np.concatenate(expected))
