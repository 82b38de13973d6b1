import numpy as np
import pytest
from interchange.model_texts import HTK

from hmmdiv import InputError, load_models


def test_a_file_from_herest_gives_its_models_and_floor(tiny):
    models = load_models(tiny / "after.mmf")
    assert list(models) == ["M", "S", "AA", "IY", "UW", "sil"]
    assert models["M"].means.shape == (3, 2, 39)
    assert models["M"].weights[0].tolist() == [0.5537324, 0.4462675]
    assert (models["M"].means[0, 1, 0], models["M"].variances[0, 0, 1]) == (6.31745, 1.899252)
    assert models.variance_floor[-1] == 1.144719e-03


def test_shared_macros_tie_states_and_a_missing_component_keeps_its_place(load):
    models = load(HTK)
    assert models.topologies["sp"].states[0] == models.topologies["ə"].states[1]
    assert models["sp"].weights.tolist() == [[0.25, 0, 0.75]]
    assert models["sp"].means[0, ::2].tolist() == [[1, 2], [-1, -2]]
    assert models["sp"].variances[0, ::2].tolist() == [[3, 4], [3, 4]]
    assert models["ə"].weights[0].tolist() == [1, 0, 0]


def test_a_tee_model_can_be_skipped(load):
    assert load(HTK)["sp"].skip == pytest.approx(0.7)


def test_a_row_typed_with_few_digits_gains_no_exit(load):
    np.testing.assert_allclose(load(HTK)["ə"].exits, [0, 0.5])


def test_a_model_without_a_name_takes_the_files(load):
    text = "<BeginHMM> <VecSize> 1 <MFCC> <NumStates> 3 <State> 2 <Mean> 1 0 <Variance> 1 1"
    assert list(load(f"{text} <TransP> 3 0 1 0 0 .5 .5 0 0 0 <EndHMM>")) == ["my model"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(load, encoding):
    models = load(HTK.replace("\n", "\r\n").encode(encoding))
    assert list(models) == ["ə", "sp"]
    np.testing.assert_array_equal(models.mixtures.means, load(HTK).mixtures.means)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<DIAGC>", "<FULLC>", "line 1: .* full covariances"),
        ("<Variance> 2 7 8", "<InvCovar> 2 7 0 8", "line 14: .* full covariances"),
        ("<StreamInfo> 1 2", "<StreamInfo> 2 1 1", "several streams"),
        ("<NULLD>", "<GAMMAD>", "duration models"),
        ("<DIAGC>", '<InputXform> ~j "hlda"', "transforms"),
        ("<Stream> 1", "<TMix> pool 1 0 0", "tied-mixture"),
        ("<Stream> 1", "<DProb> 1 2 3", "discrete"),
        ('~t "tee" <EndHMM>', '~t "other" <EndHMM>', 'line 22: ~t "other" is not defined'),
        ("~h sp", '~h "ə"', "defined twice"),
        ("<Mean> 2 5 6", "<Mean> 2 5", "line 14: <MEAN> 2 needs 2 numbers"),
        ("<Mean> 2 5 6", "<Mean> 1 5", "has 1 features, but the rest has 2"),
        ("<Mean> 2 5 6", "<Mean> 2 5 nan", "line 14: a number is NaN"),
        ("<Mean> 2 5 6", "<Mean> 2 5,5 6", "text where only numbers belong"),
        ("2 7 8", "2 7 0", 'model "ə": variances must be above zero'),
        ("2 7 8", "2 7 1e-320", "variances must be above zero"),
        ("0 0.8 0.2", "0 0.8 0.1", "must add up to 1"),
        ("<NumMixes> 3", "<NumMixes> 2000000000", "from 1 to 2048"),
        ('~t "tee" <EndHMM>', "", "the end of the file"),
    ],
)
def test_a_fault_is_named_with_its_place(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(HTK.replace(old, new))


def test_a_small_file_cannot_describe_a_huge_pool(load):
    gaussian = f'~m "g" <Mean> 4000 {"0 " * 4000} <Variance> 4000 {"1 " * 4000}'
    states = "".join(f'~s "{i}" <NumMixes> 2000 <Mixture> 1 1 ~m "g"' for i in range(1000))
    model = '~h a <BeginHMM> <NumStates> 3 <State> 2 ~s "0" <TransP> 3 0 1 0 0 0 1 0 0 0 <EndHMM>'
    with pytest.raises(InputError, match="over the limit"):
        load(gaussian + states + model)
