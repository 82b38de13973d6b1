import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from interchange.model_texts import HTK, KALDI, KALDI_PHONES
from typer.testing import CliRunner

from hmmdiv import InputError, ModelSet, divergence_matrix, load_models
from hmmdiv.cli import app
from hmmdiv.corpus.phone_map import load_phone_map
from hmmdiv.model.storage import save_models
from hmmdiv.settings.features import FeatureSettings


def compare(*arguments):
    return CliRunner().invoke(app, ["compare", *map(str, arguments)], catch_exceptions=False)


def table(*arguments):
    return pd.read_csv(io.StringIO(compare(*arguments).stdout), sep="\t", index_col="phone")


@pytest.fixture
def stored(tiny, tmp_path):
    """Store the reference models as ours, with the given parts."""

    def store(name, **parts):
        models = load_models(tiny / "after.mmf")
        save_models(replace(ModelSet(models.mixtures, models.topologies), **parts), tmp_path / name)
        return tmp_path / name

    return store


def test_the_matrix_is_that_of_python(tiny):
    paths = tiny / "before.mmf", tiny / "after.mmf"
    before, after = map(load_models, paths)
    assert list(table(paths[1])) == list(after)
    np.testing.assert_allclose(table(paths[1]), divergence_matrix(after), rtol=1e-9)
    errors = divergence_matrix(before, after, method="sampled", seed=3, standard_errors=True)
    printed = table(*paths, "--method", "sampled", "--seed", 3, "--standard-errors")
    np.testing.assert_allclose(printed, errors, rtol=1e-9)


def test_each_phone_is_nearest_to_itself_an_update_later(tiny):
    nearest = table(tiny / "before.mmf", tiny / "after.mmf", "--nearest", 2)
    best = nearest[nearest["rank"] == 1]
    assert list(best.index) == list(best["other"]) == ["M", "S", "AA", "IY", "UW"]
    assert len(nearest) == 10


def test_within_one_set_a_phone_is_not_its_own_neighbour(tiny):
    nearest = table(tiny / "after.mmf", "--nearest", 99)
    assert len(nearest) == 5 * 4
    assert not (nearest.index == nearest["other"]).any()


def test_proposed_merges_are_a_phone_map_and_name_what_they_leave_out(stored, tmp_path):
    counts = {"M": 10, "S": 9, "AA": 11, "IY": 12, "UW": 13}
    result = compare(stored("a.npz", phone_counts=counts), "--merge", 3)
    assert result.stdout.startswith("phone\tmerged\n")
    assert result.stderr.endswith(": S sil\n")
    (tmp_path / "map.tsv").write_text(result.stdout)
    assert load_phone_map(tmp_path / "map.tsv") == dict.fromkeys(["M", "AA", "IY"], "UW")


def test_sets_trained_on_different_features_are_refused(stored, tiny):
    ours = stored("a.npz", features=FeatureSettings())
    librosa = stored("b.npz", features=FeatureSettings(convention="librosa"))
    unknown = stored("c.npz")
    with pytest.raises(InputError, match=r"sample_rate=16000.*sample_rate=8000"):
        compare(ours, stored("d.npz", features=FeatureSettings(sample_rate=8000)), "--nearest", 1)
    with pytest.raises(InputError, match="librosa's MFCCs, and the second on MFCC_D_A_Z_0"):
        compare(librosa, tiny / "after.mmf", "--nearest", 1)
    with pytest.raises(InputError, match="does not name"):
        compare(ours, unknown)
    assert table(ours, unknown, "--same-features").equals(table(ours, tiny / "after.mmf"))


def test_kaldis_models_are_compared_with_htks(tmp_path):
    for name, text in {"final.txt": KALDI, "names": KALDI_PHONES, "hmmdefs": HTK}.items():
        (tmp_path / name).write_text(text)
    matrix = table(tmp_path / "final.txt", tmp_path / "hmmdefs", "--phones", tmp_path / "names")
    assert (list(matrix.index), list(matrix)) == (["SIL", "AA_B", "AA_E"], ["ə", "sp"])


@pytest.mark.parametrize(
    "options", ["--merge 1 --nearest 1", "--nearest 1 --method bound", "--standard-errors"]
)
def test_an_option_that_would_be_ignored_is_refused(tiny, options):
    with pytest.raises(InputError, match="--"):
        compare(tiny / "after.mmf", *options.split())


def test_joined_variants_are_not_reported_as_left_out(tmp_path):
    (tmp_path / "final.txt").write_text(KALDI)
    (tmp_path / "phones.txt").write_text(KALDI_PHONES)
    result = compare(tmp_path / "final.txt", "--min-examples", 0)
    left_out, joined = result.stderr.splitlines()
    assert left_out.endswith(": SIL") and "AA_B, count as one phone" in joined
    assert result.stdout.startswith("phone\tAA\n")
