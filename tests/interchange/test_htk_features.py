import pytest

from hmmdiv import InputError
from hmmdiv.interchange.htk_features import read_features, write_features


def test_features_are_written_byte_for_byte_as_hcopy_writes_them(tiny, tmp_path):
    write_features(tmp_path / "u1.mfc", read_features(tiny / "u1.mfc"))
    assert (tmp_path / "u1.mfc").read_bytes() == (tiny / "u1.mfc").read_bytes()


def test_the_reference_utterances_have_the_frames_that_herest_counted(tiny):
    shapes = [read_features(path).shape for path in tiny.glob("*.mfc")]
    assert (sum(frames for frames, _ in shapes), shapes[0][1]) == (712, 39)


@pytest.mark.parametrize("size", [0, 5, 12, 1000])
def test_a_file_cut_short_is_refused(tiny, tmp_path, size):
    (tmp_path / "cut.mfc").write_bytes((tiny / "u1.mfc").read_bytes()[:size])
    with pytest.raises(InputError, match=r"cut\.mfc is cut short"):
        read_features(tmp_path / "cut.mfc")
