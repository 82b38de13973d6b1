"""Version 0.1.0 kept a study's search beside its model files, not in them."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
import voices

import hmmdiv
from hmmdiv.corpus.manifest import write_manifest
from hmmdiv.inference.bigram import estimate_bigram
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.model.storage import save_models


def stored(root, place, bigram, search=None):
    path = root / "recipes/default" / place / "models/06.npz"
    save_models(replace(voices.plain_models(), search=search), path)
    (path.parents[1] / "bigram.tsv").write_text(
        f"perplexity\tbigram\tbigram_weight\tinsertion_penalty\n9.5\t{bigram}\t7.0\t2.0\n"
    )
    return path


def test_a_file_without_weights_takes_those_beside_it(tmp_path):
    path = stored(tmp_path, "6", "group")
    assert hmmdiv.Recognizer(path).search == (7, 2)
    assert hmmdiv.Recognizer(hmmdiv.load_models(path)).search == (7, 2)
    assert hmmdiv.Recognizer(shutil.copy(path, tmp_path)).search == (12, -5)


def test_a_files_own_weights_come_first(tmp_path):
    path = stored(tmp_path, "6", "none", SearchWeights(3, 1))
    assert hmmdiv.load_models(path).search == (3, 1)


def test_a_study_without_a_bigram_gives_a_uniform_one(tmp_path):
    assert np.ptp(hmmdiv.load_models(stored(tmp_path, "6", "none")).bigram.log_probabilities) == 0


@pytest.mark.parametrize(("place", "fold"), [("6", None), ("6/fold-2", 2)])
def test_a_shared_bigram_is_that_of_the_folds_training_transcripts(tmp_path, place, fold):
    utterances = [replace(u, fold=1 + n % 2) for n, u in enumerate(voices.recorded()[0][:30])]
    write_manifest(tmp_path / "corpus/utterances.tsv", utterances)
    bigram = hmmdiv.load_models(stored(tmp_path, place, "shared")).bigram
    expected = estimate_bigram(utterances[::2] if fold else utterances[:24], bigram.phones)
    np.testing.assert_array_equal(bigram.log_probabilities, expected.log_probabilities)
