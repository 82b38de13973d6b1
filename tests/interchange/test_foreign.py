import numpy as np
import pytest
from interchange.model_texts import HTK, KALDI, KALDI_PHONES

from hmmdiv import InputError, load_models


@pytest.mark.parametrize(
    "silence",
    ["SIL", "SIL_B", "nsn", "SPN_S", "silB", "silE", "pau", "<unk>_I", "!ENTER", "M-sil+S"],
)
def test_silence_is_not_measured_however_it_is_spelt(tiny, tmp_path, silence):
    text = (tiny / "after.mmf").read_text()
    (tmp_path / "m.mmf").write_text(text.replace('~h "sil"', f'~h "{silence}"'))
    models = load_models(tmp_path / "m.mmf")
    assert silence in models
    assert sorted(models.measured()) == ["AA", "IY", "M", "S", "UW"]


@pytest.fixture
def kaldi(load, tmp_path):
    """Loads the Kaldi model, whose second and third phones share a pdf, under other names."""

    def named(second, third, text=KALDI, more=""):
        names = KALDI_PHONES.replace("AA_B", second).replace("AA_E", third)
        (tmp_path / "phones.txt").write_text(names + more)
        return load(text, phones=tmp_path / "phones.txt")

    return named


@pytest.mark.parametrize(
    ("variants", "phones"),
    [
        ("AA_B AA_E", ["AA"]),
        ("AA1_B AA1_S", ["AA1"]),
        ("AA0_I AA1_I", ["AA"]),
        ("AA AA1", ["AA"]),
        ("2_B 2_E", ["2"]),
        ("2 9", ["2", "9"]),
        ("AA AH", ["AA", "AH"]),
    ],
)
def test_variants_that_share_their_states_are_measured_as_one_phone(kaldi, variants, phones):
    assert list(kaldi(*variants.split()).measured()) == phones


def test_variants_with_states_of_their_own_stay_apart(kaldi):
    models = kaldi("AA_B", "AA_E", KALDI.replace("3 0 1", "3 0 0"))
    assert list(models.measured()) == ["AA_B", "AA_E"]


def test_a_phones_transitions_are_the_mean_of_its_trained_variants(kaldi):
    assert kaldi("AA_B", "AA_E").measured()["AA"].exits == pytest.approx([0.3])
    unseen = KALDI.replace("-0.6931472 -0.6931472", f"{np.log(0.75):.7} {np.log(0.25):.7}")
    assert kaldi("AA_B", "AA_E", unseen).measured()["AA"].exits == pytest.approx([0.1], abs=1e-6)


def test_a_lang_folder_tells_which_phones_are_noise(kaldi, tmp_path):
    assert list(kaldi("lau_B", "M", more="lau 5\nlau_E 6\nlau_I 7\nlau_S 8").measured()) == ["M"]
    assert list(kaldi("cough", "M").measured()) == ["cough", "M"]
    (tmp_path / "phones").mkdir()
    (tmp_path / "phones/silence.txt").write_text("SIL\ncough\n")
    assert list(kaldi("cough", "M").measured()) == ["M"]


@pytest.mark.parametrize(
    ("text", "name", "weight"),
    [(HTK, "sp", "3 0.75"), (KALDI, "AA_B", "0.4 0.6")],
    ids=["htk", "kaldi"],
)
def test_weights_are_rescaled_only_if_they_nearly_add_up_to_one(load, text, name, weight):
    before, last = weight.split()
    for error in (0.0002, -0.005):
        weights = load(text.replace(weight, f"{before} {float(last) + error}"))[name].weights
        assert weights.sum() == pytest.approx(1, abs=1e-12)
        assert weights[0, -1] == pytest.approx((float(last) + error) / (1 + error))
    with pytest.raises(InputError, match="add up to"):
        load(text.replace(weight, f"{before} {float(last) + 0.05}"))
