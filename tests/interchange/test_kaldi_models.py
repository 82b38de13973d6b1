import numpy as np
import pytest
from interchange.model_texts import KALDI, KALDI_PHONES

from hmmdiv import InputError


def test_transitions_are_the_trained_ones_in_the_topologys_order(load):
    models = load(KALDI)
    assert list(models) == ["SIL", "AA_B", "AA_E"]
    assert models["SIL"].start.tolist() == [1, 0]
    np.testing.assert_allclose(models["SIL"].transitions, [[0.6, 0.3], [0.2, 0]], atol=1e-6)
    exits = [models[name].exits[0] for name in models]
    np.testing.assert_allclose(exits, [0.1, 0.1, 0.5], atol=1e-6)


def test_natural_parameters_become_means_and_variances_and_shared_pdfs_are_tied(load):
    models = load(KALDI)
    assert models["SIL"].weights.tolist() == [[1, 0], [0.4, 0.6]]
    assert models["SIL"].means[0, 0].tolist() == [1, 4]
    assert models["AA_B"].means.tolist() == [[[1, 2], [6, 1]]]
    assert models["AA_B"].variances.tolist() == [[[1, 1], [2, 0.25]]]
    assert models.topologies["AA_B"].states == models.topologies["AA_E"].states


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("<Triples> 4", "<Triples> 5\n2 0 0", "context-dependent"),
        ("<PdfClass> 0", "<ForwardPdfClass> 0 <SelfLoopPdfClass> 1", "chain topologies"),
        ("<PdfClass> 1", "", "non-emitting state"),
        ("<DIMENSION>", "<Nnet3>", "neural networks"),
        ("3 0 1", "3 0 7", "more pdfs than it holds"),
        ("3 0 1", "9 0 1", "do not list the states"),
        ("[ 2 0.25 ]", "[ 2 0 ]", "must be above zero"),
        ("<NUMPDFS> 2", "<NUMPDFS> 2000000000", "the end of the file"),
    ],
)
def test_a_fault_is_named(load, old, new, message):
    with pytest.raises(InputError, match=message):
        load(KALDI.replace(old, new))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (None, "Copy the lang folder's phones.txt"),
        ("SIL 1\nAA_B 2", "has no phone 3"),
        (KALDI_PHONES + "AA_B 9", "line 6: .* listed twice"),
        ("SIL one", "line 1: write a phone and its number"),
    ],
)
def test_phone_names_that_do_not_fit_are_refused(load, tmp_path, text, message):
    if text:
        (tmp_path / "phones.txt").write_text(text)
    with pytest.raises(InputError, match=message):
        load(KALDI, phones=tmp_path / "phones.txt")
