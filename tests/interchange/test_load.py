import gzip

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from interchange.model_texts import HTK, KALDI

from hmmdiv import InputError, load_models
from hmmdiv.model.storage import save_models

ODD_WORDS = ["", "0", "-1", "0.5", "2", "255", "1e9", "1e38", "1e400", "1e-320", '"', "\\", "<"]


@pytest.mark.parametrize(
    ("content", "command"),
    [
        (b"\0B<TransitionModel> <Topology> \x04", "gmm-copy --binary=false '.*my model' "),
        (b"~o\n:\x05\x00\x01\x00\x27", "HHEd -H '.*my model' -w"),
        (gzip.compress(HTK.encode()), "gzip -dc '.*my model'"),
    ],
)
def test_a_binary_file_is_refused_with_the_command_that_converts_it(load, content, command):
    with pytest.raises(InputError, match=command):
        load(content)


def test_what_is_not_a_model_file_is_refused(load, tiny):
    for path in (tiny, tiny / "absent", tiny / "u1.wav", tiny / "add.tsv"):
        with pytest.raises(InputError, match=path.name):
            load_models(path)
    with pytest.raises(InputError):
        load("")


def test_our_own_file_is_known_by_its_content(load, tmp_path):
    save_models(load(HTK), tmp_path / "final")
    np.testing.assert_array_equal(
        load_models(tmp_path / "final")["sp"].means, load(HTK)["sp"].means
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", [HTK, KALDI], ids=["htk", "kaldi"])
@settings(max_examples=150)
@given(data=st.data())
def test_a_damaged_file_gives_proper_models_or_a_message(load, text, data):
    words = text.split()
    places = st.integers(0, len(words) - 1)
    edits = st.dictionaries(places, st.sampled_from(ODD_WORDS + words), min_size=1, max_size=3)
    for place, word in data.draw(edits).items():
        words[place] = word
    try:
        models = load(" ".join(words))
    except InputError as error:
        assert "my model" in str(error)
    else:
        assert all(hmm.variances.min() > 0 and hmm.exits.min() >= 0 for hmm in models.values())
