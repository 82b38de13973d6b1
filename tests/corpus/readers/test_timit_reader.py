import pytest
from corpora import prepared, skips_of, write_wav

from hmmdiv.corpus.readers.timit import SCORING_MAP

SPEAKERS = """\
;ID  Sex DR Use  RecDate   BirthDate  Ht    Race Edu  Comments
AAA0  M  1  TRN  03/03/86  03/04/60  5'11"  WHT  BS
BBB0  F  2  TST  01/20/86  01/20/11  5'05"  WHT  HS  SOME WORDS
CCC0  F  2  TST  01/20/86  ??/??/??  5'05"  WHT  HS
"""
PHONES = "0 10 h#\n10 20 dh\n20 30 ix\n30 40 pau\n40 50 kcl\n50 60 k\n60 70 h#\n"


@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_timit_is_read_in_either_case_without_its_sa_sentences(tmp_path, case):
    for folder in ("train/dr1/maaa0", "test/dr2/fbbb0", "test/dr2/fccc0"):
        for sentence in ("sa1", "sx10"):
            write_wav(tmp_path / case(f"timit/{folder}/{sentence}.wav"))
            (tmp_path / case(f"timit/{folder}/{sentence}.phn")).write_text(PHONES)
    (tmp_path / case("timit/doc")).mkdir()
    (tmp_path / case("timit/doc/spkrinfo.txt")).write_text(SPEAKERS)
    result = prepared({"format": "timit", "path": str(tmp_path)})
    assert [(u.name, u.split, u.age) for u in result.groups["25-75"]] == [
        ("FBBB0_SX10", "test", 75),
        ("MAAA0_SX10", "train", pytest.approx(25 + 11 / 12)),
    ]
    words = result.groups["25-75"][0].words
    assert [word.pronunciations for word in words] == [["dh ix"], ["sil"], ["kcl k"]]
    assert skips_of(result) == {"FCCC0_SX10": "no age"}
    assert result.scoring_map == SCORING_MAP


@pytest.mark.parametrize("separator", ["-", "/"])
def test_a_sample_with_no_train_or_test_gets_a_drawn_split(tmp_path, separator):
    for speaker in ("maaa0", "fbbb0"):
        write_wav(tmp_path / f"dr1{separator}{speaker}/sx1.wav")
        (tmp_path / f"dr1{separator}{speaker}/sx1.phn").write_text(PHONES)
    result = prepared({"format": "timit", "path": str(tmp_path)}, group_by="dialect")
    assert not result.findings.errors
    assert [u.name for u in result.groups["DR1"]] == ["FBBB0_SX1", "MAAA0_SX1"]
    assert {u.split for u in result.groups["DR1"]} == {"train", "test"}


def test_the_scoring_map_leaves_38_classes_beside_silence():
    phones = (
        "b d g p t k dx q bcl dcl gcl pcl tcl kcl jh ch s sh z zh f th v dh m n ng em en eng nx "
        "l r w y hh hv el iy ih eh ey ae aa aw ay ah ao oy ow uh uw ux er ax ix axr ax-h epi"
    )
    assert len(phones.split()) == 61 - len(["h#", "pau"])
    assert len({SCORING_MAP.get(phone, phone) for phone in phones.split()} - {""}) == 38


def test_dialects_of_one_speaker_each_are_pooled_unless_they_are_listed(tmp_path):
    for folder in ("dr1-maaa0", "dr2-fbbb0"):
        write_wav(tmp_path / folder / "sx1.wav")
        (tmp_path / folder / "sx1.phn").write_text(PHONES)
    corpus = {"format": "timit", "path": str(tmp_path)}
    result = prepared(corpus, group_by="dialect")
    assert not result.findings.errors
    assert "DR1, DR2" in result.findings.warnings["groups of one speaker"][0]
    assert {u.split for u in result.groups["all"]} == {"train", "test"}
    assert prepared(corpus, group_by="dialect", groups=["DR1", "DR2"]).findings.errors
