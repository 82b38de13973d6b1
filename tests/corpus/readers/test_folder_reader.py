import pytest
from corpora import LEXICON, errors_of, prepared, skips_of, utterances_of, write_wav
from praatio import textgrid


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


def write_chat(path, lines, age="6;03.", name=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        f"@Begin\n@Participants:\tCHI {name} Target_Child, MOT Mother\n"
        f"@ID:\teng|lab|CHI|{age}|female|TD||Target_Child|||\n{lines}@End\n"
    )


TURNS = "*CHI:\tthe cat . \x150_1500\x15\n*MOT:\tyes . \x151500_2000\x15\n"


def test_chat_gives_the_childs_utterances_and_age(tmp_path, corpus):
    for speaker in ("ann", "bo"):
        write_wav(tmp_path / speaker / "talk.wav", seconds=2)
        write_chat(tmp_path / speaker / "talk.cha", TURNS + "*CHI:\tsat .\n*CHI:\t0 [=! nods] .\n")
    result = prepared(corpus | {"speakers": []}, group_by=["age", "group"])
    assert [(u.start, u.end, u.age, len(u.phones)) for u in result.groups["6/TD"]] == [
        (0, 1.5, 6.25, 5)
    ] * 2
    assert [*skips_of(result).values()] == ["no times", "no intelligible speech"] * 2
    assert "talk.cha, line 6: it does not end with a time mark" in result.findings.skipped[0][2]


@pytest.mark.parametrize(
    ("source", "speakers"), [("file", ["01", "02", "03"]), ("participant", ["Ann", "Ann", "Bo"])]
)
def test_one_folder_of_chat_files_has_its_recordings_in_another(tmp_path, corpus, source, speakers):
    for stem, name in (("01", "Ann"), ("02", "Ann"), ("03", "Bo")):
        write_wav(tmp_path / f"media/{stem}.wav", seconds=2)
        write_chat(tmp_path / f"talk/{stem}.cha", TURNS, name=name)
    corpus |= {"path": str(tmp_path / "talk"), "audio": str(tmp_path / "media"), "speakers": []}
    assert "corpus.speaker_from" in prepared(corpus).findings.skipped[0][2]
    assert [u.speaker for u in utterances_of(corpus | {"speaker_from": source})] == speakers


def test_transcripts_whose_recordings_are_lost_count_as_lost_speech(tmp_path, corpus):
    for speaker in ("ann", "bo"):
        write_wav(tmp_path / speaker / "take1.wav")
        for name in ("take1.txt", "take2.txt", "extra.lab", "notes.txt"):
            (tmp_path / speaker / name).write_text("the cat")
    errors = errors_of(corpus | {"max_skipped": 0.05})
    assert 'Group "6" loses 4 of 6 utterances (missing recording: 4)' in errors


def test_an_unreadable_interview_counts_as_all_of_its_utterances(tmp_path, corpus):
    intervals = [(at / 2, at / 2 + 0.5, "cat") for at in range(20)]
    for name in ("ann/a", "bo/a", "bo/b"):
        write_wav(tmp_path / f"{name}.wav", seconds=10)
        write_textgrid(tmp_path / f"{name}.TextGrid", {"child": intervals})
    (tmp_path / "bo/b.TextGrid").write_text("")
    assert "loses about 20 of 60 utterances" in errors_of(corpus | {"max_skipped": 0.05})


def test_a_study_inside_the_corpus_is_not_read_as_a_speaker(tmp_path, corpus):
    for folder in ("ann", "bo", "results"):
        write_wav(tmp_path / folder / "a.wav")
        (tmp_path / folder / "a.lab").write_text("cat")
    (tmp_path / "results/.hmmdiv").mkdir()
    assert not prepared(corpus).findings.skipped
