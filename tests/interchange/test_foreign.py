import pytest

from hmmdiv import load_models


@pytest.mark.parametrize("silence", ["SIL", "SIL_B", "nsn", "SPN_S"])
def test_silence_is_not_measured_however_it_is_spelt(tiny, tmp_path, silence):
    text = (tiny / "after.mmf").read_text()
    (tmp_path / "m.mmf").write_text(text.replace('~h "sil"', f'~h "{silence}"'))
    models = load_models(tmp_path / "m.mmf")
    assert silence in models
    assert sorted(models.measured()) == ["AA", "IY", "M", "S", "UW"]
