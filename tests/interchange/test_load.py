import gzip
import io
import lzma
import pickle
import tarfile
import zipfile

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


def zipped(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, HTK)
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("m.zip", zipped("hmmdefs"), "unzip"),
        ("m.zip", zipped("hmmdefs")[:-30], "cut short"),
        ("m.npz", zipped("arr_0.npy"), "numpy arrays"),
        ("m.pt", zipped("m/data.pkl"), "PyTorch"),
        ("m", tarfile.TarInfo("hmmdefs").tobuf(), "tar -xf"),
        ("m.tar.gz", gzip.compress(tarfile.TarInfo("hmmdefs").tobuf(), mtime=0), "tar -xf"),
        ("m.xz", lzma.compress(HTK.encode()), "xz -dc"),
        ("m.binhmm", b"JBINHMMV2\0\0\0\1", "Julius's binary form"),
        ("m", b'~h "a"\n:\x00:\x03\x00\x05', "HHEd"),
        ("m.pkl", pickle.dumps({}), "from_hmmlearn"),
        ("m.m4a", b"\0\0\0\x1cftypM4A ", "a recording"),
        ("m.mfc", b"\0\0\0\x67\0\1\x86\xa0", "a binary file"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_kind_of_file_is_named_for_what_it_is(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message) as refusal:
        load_models(tmp_path / name)
    assert "delete" not in str(refusal.value) and "UTF-8" not in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32"])
def test_wide_text_is_not_taken_for_a_binary_file(load, encoding):
    assert list(load(HTK.encode(encoding))) == list(load(HTK))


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
