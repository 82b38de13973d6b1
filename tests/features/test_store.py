import errno
import os

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv.errors import InputError
from hmmdiv.features.store import HEADER, FeatureStore, write_store
from hmmdiv.settings.features import FeatureSettings

SETTINGS = FeatureSettings()
RNG = np.random.default_rng(0)
FRAMES = {
    name: RNG.normal(size=(length, 39)).astype(np.float32)
    for name, length in {"007": 2, "no frames": 0, "é/\t": 1, "last": 3}.items()
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    path = tmp_path_factory.mktemp("store") / "features.mfcc"
    assert write_store(path, SETTINGS, FRAMES.items()) == 6
    return path


@given(names=st.lists(st.sampled_from(list(FRAMES))), deltas=st.integers(0, 2))
def test_any_selection_reads_back_as_a_new_array(stored, names, deltas):
    store = FeatureStore(stored, FeatureSettings(deltas=deltas))
    frames = store.read(names)
    expected = np.vstack([np.empty((0, 39)), *(FRAMES[name] for name in names)])
    np.testing.assert_array_equal(frames, expected[:, : 13 * (1 + deltas)])
    assert frames.dtype == np.float32 and frames.flags.c_contiguous and frames.flags.writeable
    assert store.lengths(names).tolist() == [len(FRAMES[name]) for name in names]


def test_no_changed_byte_or_lost_tail_goes_unnoticed(stored, tmp_path):
    whole = stored.read_bytes()
    padding = range(20, HEADER.size)
    for position in set(range(len(whole))) - set(padding):
        changed = bytearray(whole)
        changed[position] ^= 0x80
        for damaged in (changed, whole[:position]):
            (tmp_path / "damaged").write_bytes(damaged)
            with pytest.raises(InputError, match="Delete it"):
                FeatureStore(tmp_path / "damaged", SETTINGS).read(list(FRAMES))


def test_a_damaged_utterance_is_named_every_time_and_the_rest_still_read(stored, tmp_path):
    damaged = bytearray(stored.read_bytes())
    damaged[HEADER.size] ^= 1
    (tmp_path / "damaged").write_bytes(damaged)
    store = FeatureStore(tmp_path / "damaged", SETTINGS)
    for _ in range(2):
        with pytest.raises(InputError, match='damaged at utterance "007"'):
            store.read(["007"])
    np.testing.assert_array_equal(store.read(["last"]), FRAMES["last"])


def test_other_settings_and_unknown_utterances_are_refused(stored):
    with pytest.raises(InputError, match="other settings"):
        FeatureStore(stored, FeatureSettings(convention="librosa"))
    with pytest.raises(InputError, match='no utterance "7"'):
        FeatureStore(stored, SETTINGS).lengths(["7"])


def test_a_full_disk_is_named_and_leaves_the_old_store(tmp_path):
    def until_full():
        yield "first", FRAMES["last"]
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "features.mfcc"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match="No space left"):
        write_store(path, SETTINGS, until_full())
    assert list(tmp_path.iterdir()) == [path] and path.read_bytes() == b"old"
