import pytest
from corpora import LEXICON, prepared, skips_of, utterances_of, write_wav
from hypothesis import given
from hypothesis import strategies as st
from praatio import textgrid

from hmmdiv.corpus.textgrid import read_textgrid


def write_textgrid(path, tiers, form="long_textgrid"):
    grid = textgrid.Textgrid()
    for name, intervals in tiers.items():
        grid.addTier(textgrid.IntervalTier(name, intervals, 0, 10))
    grid.save(str(path), form, includeBlankSpaces=True)


@pytest.fixture
def corpus(tmp_path):
    (tmp_path / "lexicon.txt").write_text(LEXICON)
    (tmp_path / "speakers.csv").write_text("speaker,age\nann,6\nbo,6\n")
    files = {"lexicon": str(tmp_path / "lexicon.txt"), "speakers": str(tmp_path / "speakers.csv")}
    return {"format": "folder", "path": str(tmp_path), "max_skipped": 1, **files}


def test_speakers_and_splits_come_from_the_folders(tmp_path, corpus):
    for name in ("Train/ann/day 1/a.1.WAV", "Train/ann/b.wav", "test/bo/a.flac", "test/bo/._a.wav"):
        write_wav(tmp_path / name)
    (tmp_path / "Train/ann/day 1/a.1.trn").write_text("<BREATH> The\ncat.", encoding="utf-16")
    (tmp_path / "test/bo/a.lab").write_text("sat")
    (tmp_path / "test/bo/lost.txt").write_text("sat")
    (tmp_path / "test/bo/loop").symlink_to(tmp_path)
    result = prepared(corpus)
    assert [(u.name, u.speaker, u.split, len(u.phones)) for u in result.groups["6"]] == [
        ("Train/ann/day 1/a.1", "ann", "train", 5),
        ("test/bo/a", "bo", "test", 3),
    ]
    assert skips_of(result) == {"Train/ann/b": "no transcript"}
    assert ["lost.txt" in line for line in result.findings.warnings.popitem()[1]] == [True]


def test_each_labelled_interval_of_the_named_tier_is_an_utterance(tmp_path, corpus):
    tiers = {"adult": [(0, 1, "hello")], "Child": [(1, 2, "the cat"), (3, 4.5, "sat")]}
    for speaker in ("ann", "bo"):
        write_wav(tmp_path / speaker / "talk.wav", seconds=10)
        write_textgrid(tmp_path / speaker / "talk.TextGrid", tiers)
    utterances = utterances_of(corpus | {"tier": "child"})
    assert [(u.start, u.seconds, len(u.words)) for u in utterances] == [(1, 1, 2), (3, 1.5, 1)] * 2
    assert '"adult", "Child". Set corpus.tier' in prepared(corpus).findings.skipped[0][2]


def test_noise_is_skipped_without_counting_as_lost_speech(tmp_path, corpus):
    for speaker in ("ann", "bo"):
        write_wav(tmp_path / speaker / "talk.wav", seconds=10)
        write_textgrid(tmp_path / speaker / "talk.TextGrid", {"t": [(1, 2, "cat"), (3, 4, "xxx")]})
    assert len(utterances_of(corpus | {"max_skipped": 0})) == 2


@given(
    st.lists(st.text('aé" ', min_size=1).map(lambda text: " ".join(text.split())), max_size=9),
    st.sampled_from(["long_textgrid", "short_textgrid"]),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_a_tier_is_read_back_in_any_form(tmp_path_factory, labels, form, encoding):
    path = tmp_path_factory.getbasetemp() / "a.TextGrid"
    intervals = [(9 - at, 10 - at, label) for at, label in enumerate(labels) if label][::-1]
    write_textgrid(path, {"child": intervals}, form)
    path.write_text(path.read_text("utf-8").strip(), encoding, newline="\r\n")
    assert [a.interval for a in read_textgrid(path)[0].annotations] == intervals
