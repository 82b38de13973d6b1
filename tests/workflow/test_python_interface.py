"""Python and the workflow give the same models and the same accuracy from the same recordings."""

import numpy as np
import pytest
import soundfile

import hmmdiv
from hmmdiv.corpus.manifest import read_manifest
from workflow import runs

SECTIONS = {
    "features": {"normalize": True, "sample_rate": 8000},
    "training": {"mixtures": [1, 1, 1, 2], "fmllr_at": [4], "mmi_iterations": 1},
    "recognition": {"tune": True, "bigram": "none"},
}


def test_train_gives_the_workflows_models_and_accuracy(corpus, tmp_path):
    study = {"corpus": runs.study(corpus)["corpus"], "output": "out", "groups": [6], **SECTIONS}
    runs.save(tmp_path, study)
    runs.snakemake(tmp_path)
    results = hmmdiv.load_results(tmp_path / "out")

    def given(split):
        own = [u for u in read_manifest(results.path / "corpus/utterances.tsv") if u.split == split]
        return (
            [hmmdiv.mfcc(*soundfile.read(u.audio), sample_rate=8000) for u in own],
            [" | ".join(word.pronunciations[0] for word in u.words) for u in own],
            [u.speaker for u in own],
        )

    features, transcripts, speakers = given("train")
    models = hmmdiv.train(features, transcripts, speakers=speakers, **SECTIONS)
    expected = results.models("6")
    assert (models.features, models.search) == (expected.features, expected.search)
    np.testing.assert_equal(models.mixtures, expected.mixtures)
    np.testing.assert_equal(dict(models.topologies), dict(expected.topologies))
    np.testing.assert_equal(models.bigram, expected.bigram)

    features, transcripts, speakers = given("test")
    accuracy = hmmdiv.Recognizer(models).accuracy(features, transcripts, speakers=speakers)
    assert accuracy == pytest.approx(results.table("iterations").accuracy.iloc[-1], abs=0.005)
