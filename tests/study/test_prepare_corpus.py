import json
import os
import shutil

import pytest
from corpora import rows_of, write_table, write_wav

from hmmdiv.corpus.manifest import read_manifest
from hmmdiv.corpus.sources import changed
from hmmdiv.errors import InputError
from hmmdiv.files.tsv import read_rows
from hmmdiv.settings.corpus import SelectionSettings
from hmmdiv.study.layout import Layout
from hmmdiv.study.stages import prepare_corpus


def run(output, corpus, **settings):
    prepare_corpus.run(output, SelectionSettings(corpus=corpus, **settings), 16000)
    return Layout(output)


def test_a_table_a_kaldi_directory_and_folders_give_one_manifest(tmp_path):
    root = tmp_path / "é corpus"
    rows = [r | {"utterance": r["audio"][:-4]} for r in rows_of([6, 6, 6, 7, 7])]
    table = write_table(root, rows)
    for name, column in (("wav.scp", "audio"), ("text", "text"), ("utt2spk", "speaker")):
        (root / name).write_text("".join(f"{r['utterance']} {r[column]}\n" for r in rows[::-1]))
    for row in rows:
        (root / f"{row['utterance']}.lab").write_text(row["text"].upper())
    ages = "".join(f"{row['speaker']}\t{row['age']}\n" for row in rows[::2])
    (root / "ages.tsv").write_text("speaker\tage\n" + ages)
    others = table | {"path": str(root), "speakers": str(root / "ages.tsv")}
    manifests = [
        run(tmp_path / str(number), corpus).utterances.read_text()
        for number, corpus in enumerate(
            [table, others | {"format": "kaldi"}, others | {"format": "folder"}]
        )
    ]
    assert len(set(manifests)) == 1 and manifests[0].count("\n") == 11


def test_the_tables_count_what_is_kept_and_what_is_lost(tmp_path):
    rows = rows_of([6, 6.5], utterances=10)
    corpus = write_table(tmp_path, [r | {"split": ["train", "test"][r["age"] > 6]} for r in rows])
    (tmp_path / "s0/u3.wav").unlink()
    layout = run(tmp_path / "out", corpus | {"scoring_map": {"T": None}})
    assert [[*row.values()] for row in read_rows(layout.groups)] == [
        ["6", "6.25", "1", "1", "9", "10", "4.5", "5.0"]
    ]
    (skip,) = read_rows(layout.skipped)
    assert (skip["utterance"], skip["kind"], skip["group"]) == (
        "s0/u3.wav",
        "missing recording",
        "6",
    )
    assert "table.csv, line 5" in skip["reason"]
    assert [*read_rows(layout.scoring_map)] == [{"phone": "T", "scored_as": ""}]
    notes = json.loads(layout.summary.read_text())["notes"]
    assert notes == ["Skipped 1 utterance: missing recording."]
    (tmp_path / "s0/u4.wav").unlink()
    with pytest.raises(InputError, match='Group "6" loses 2 of 20'):
        run(tmp_path / "out", corpus)


@pytest.mark.parametrize("name", ["table.csv", "lexicon.txt", "s1/u0.wav"])
def test_a_change_to_any_source_is_noticed(tmp_path, name):
    assert changed(Layout(tmp_path / "out").sources)
    sources = run(tmp_path / "out", write_table(tmp_path, rows_of([6, 6]))).sources
    assert not changed(sources)
    os.utime(tmp_path / name, ns=(0, 0))
    assert changed(sources)


def test_the_fingerprint_follows_the_content_and_not_the_place(tmp_path):
    def fingerprint(folder):
        corpus = write_table(folder, rows_of([6, 6]))
        return json.loads(run(folder / "out", corpus).summary.read_text())["fingerprint"]

    first = fingerprint(tmp_path / "a")
    shutil.move(tmp_path / "a", tmp_path / "b")
    assert fingerprint(tmp_path / "b") == first
    write_wav(tmp_path / "b/s0/u0.wav", seconds=0.6)
    assert fingerprint(tmp_path / "b") != first


@pytest.mark.parametrize("folds", [None, 3])
def test_a_drawn_split_can_be_given_back(tmp_path, folds):
    corpus = write_table(tmp_path, rows_of([6] * 9))
    layout = run(tmp_path / "out", corpus, folds=folds)
    drawn = layout.utterances.read_text()
    given = corpus | {"speakers": str(layout.corpus / "split.tsv")}
    assert run(tmp_path / "out", given, folds=folds, seed=5).utterances.read_text() == drawn
    assert not changed(layout.sources)
    assert run(tmp_path / "out", corpus, folds=folds, seed=5).utterances.read_text() != drawn


def test_missing_words_are_listed_by_frequency_and_the_completed_list_is_kept(tmp_path):
    rows = rows_of([6, 6])
    rows[0]["text"], rows[2]["text"] = "a wug", "Wug!"
    corpus = write_table(tmp_path, rows)
    listed = tmp_path / "out/corpus/missing_words.txt"
    with pytest.raises(InputError, match="words missing from the lexicon: 2"):
        run(tmp_path / "out", corpus)
    assert listed.read_text().splitlines()[2:] == ["wug\t\t# 2", "a\t\t# 1"]

    completed = listed.read_text().replace("wug\t", "wug\tW AH1 G")
    listed.write_text(completed)
    corpus |= {"lexicon": [corpus["lexicon"], str(listed)], "max_skipped": 0.25}
    layout = run(tmp_path / "out", corpus)
    assert ["W", "AH", "G"] in [u.phones for u in read_manifest(layout.utterances)]
    assert listed.read_text() == completed
    assert listed.with_name("missing_words-2.txt").read_text().splitlines()[2:] == ["a\t\t# 1"]


def test_synthetic_speech_is_marked(tmp_path):
    size = {"ages": [5, 30], "speakers": 2, "utterances": 1}
    layout = run(tmp_path, {"format": "synthetic", "synthetic": size}, groups=[5, "19+"])
    assert json.loads(layout.summary.read_text())["synthetic"] is True
    assert [u.group for u in read_manifest(layout.utterances)] == ["5", "5", "19+", "19+"]
    assert not changed(layout.sources)
