"""Stored models on a synthetic corpus: its accuracy, and the pronunciations that it uses."""

import csv
import io
from dataclasses import replace

import numpy as np
import pytest
import soundfile
import yaml
from typer.testing import CliRunner

import hmmdiv
from hmmdiv.cli import app
from hmmdiv.corpus.division import SAME_SPEAKERS
from hmmdiv.corpus.manifest import Utterance, write_manifest
from hmmdiv.corpus.synthetic import write_corpus
from hmmdiv.files.tsv import read_rows, write_rows


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Its folder, its lexicon, its table's rows, and models trained on its training speakers."""
    folder = tmp_path_factory.mktemp("corpus")
    rows = list(read_rows(write_corpus(folder, seed=0, ages=[8, 9], speakers=4, utterances=8)))
    lines = (folder / "lexicon.txt").read_text().splitlines()
    lexicon = dict(line.split(" ", 1) for line in lines)
    for row in rows:
        row["audio"] = str(folder / row["audio"])
        row["said"] = " | ".join(lexicon[word] for word in row["text"].split())
    training = [row for row in rows if row["split"] == "train"]
    models = hmmdiv.train(
        *arrays_and_phones(training),
        training={"mixtures": [1] * 6},
        recognition={"bigram_weight": 12, "insertion_penalty": -5},
    )
    return folder, lexicon, rows, models


def arrays_and_phones(rows):
    arrays = [hmmdiv.mfcc(*soundfile.read(row["audio"])) for row in rows]
    return arrays, [row["said"] for row in rows]


def config_of(folder, rows, lexicon, columns=("audio", "speaker", "age", "split", "text")):
    write_rows(folder / "table.tsv", columns, ([row[name] for name in columns] for row in rows))
    table = str(folder / "table.tsv")
    return {"corpus": {"format": "table", "path": table, "lexicon": str(lexicon)}}


def test_score_is_the_accuracy_on_the_corpuss_own_test_set(corpus, tmp_path):
    folder, _, rows, models = corpus
    config = config_of(tmp_path, rows, folder / "lexicon.txt")
    table = hmmdiv.score(models, config).set_index("group")
    for age in ("8", "9"):
        tested = [row for row in rows if (row["age"], row["split"]) == (age, "test")]
        expected = hmmdiv.Recognizer(models).accuracy(*arrays_and_phones(tested))
        assert table["accuracy"][age] == pytest.approx(expected, abs=1e-4)
    assert list(table["utterances"]) == [8, 8]
    assert table["low"].isna().all(), "one speaker gives no interval"
    everything = hmmdiv.score(models, config, everything=True)
    assert list(everything["speakers"]) == [4, 4]
    assert (everything["low"] < everything["accuracy"]).all()


def test_a_corpus_with_no_split_is_scored_whole_but_for_what_the_models_trained_on(
    corpus, tmp_path, monkeypatch
):
    folder, _, rows, models = corpus
    monkeypatch.chdir(tmp_path)
    config = config_of(tmp_path, rows[:16], folder / "lexicon.txt", ("audio", "speaker", "text"))
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(config))
    trained = [Utterance("u", "s", "6", "train", row["audio"], 1, []) for row in rows[:3]]
    write_manifest(tmp_path / "out/corpus/utterances.tsv", trained)
    for path, utterances in (("copy.npz", "16"), ("out/recipes/default/6/models/06.npz", "13")):
        hmmdiv.save_models(models, path)
        printed = CliRunner().invoke(app, ["score", path], catch_exceptions=False).stdout
        [row] = csv.DictReader(io.StringIO(printed), delimiter="\t")
        assert (row["group"], row["utterances"]) == ("all", utterances)


@pytest.mark.parametrize("same", [False, True])
def test_score_says_when_its_speakers_are_also_training_speakers(corpus, tmp_path, capsys, same):
    folder, _, rows, models = corpus
    given = [rows[0], rows[1 if same else 8] | {"split": "train"}]
    hmmdiv.score(models, config_of(tmp_path, given, folder / "lexicon.txt"))
    assert (SAME_SPEAKERS in capsys.readouterr().err) == same


@pytest.mark.parametrize(("channel", "scored"), [(2, 2), (1, 1), (None, 1)])
def test_the_other_channel_of_a_training_recording_is_scored(corpus, tmp_path, channel, scored):
    folder, _, rows, models = corpus
    samples, rate = soundfile.read(rows[0]["audio"])
    soundfile.write(stereo := str(tmp_path / "two.wav"), np.c_[samples, samples[::-1]], rate)
    trained = [Utterance("u", "s", "6", "train", stereo, 1, [], channel=channel)]
    write_manifest(tmp_path / "out/corpus/utterances.tsv", trained)
    hmmdiv.save_models(models, path := tmp_path / "out/recipes/default/6/models/06.npz")
    config = config_of(tmp_path, [rows[0] | {"audio": stereo}, rows[1]], folder / "lexicon.txt")
    config["corpus"]["channel"] = 1
    assert list(hmmdiv.score(path, config)["utterances"]) == [scored]


def test_another_phone_set_is_refused_with_the_remedy(corpus, tmp_path):
    _, lexicon, rows, models = corpus
    entries = (
        f"{word} {' '.join(p + 'x' for p in way.split())}\n" for word, way in lexicon.items()
    )
    (tmp_path / "other.txt").write_text("".join(entries))
    with pytest.raises(hmmdiv.InputError, match=r"lack most .* Give corpus.phone_map"):
        hmmdiv.score(models, config_of(tmp_path, rows, tmp_path / "other.txt"))


def test_variants_finds_which_group_says_which_pronunciation(corpus, tmp_path):
    """The eight-year-olds' tokens of one word, and the nine-year-olds' of another, become "x"."""
    _, lexicon, rows, models = corpus
    spoken = {}
    for age in ("8", "9"):
        words = [w for row in rows if row["age"] == age for w in row["text"].split()]
        spoken[age] = max(sorted(set(words) - set(spoken.values())), key=words.count)
    renamed = [
        row | {"text": " ".join("x" if w == spoken[row["age"]] else w for w in row["text"].split())}
        for row in rows
    ]
    entries = [*lexicon.items(), *(("x", lexicon[word]) for word in spoken.values())]
    (tmp_path / "two.txt").write_text("".join(f"{word} {way}\n" for word, way in entries))
    table = hmmdiv.pronunciation_variants(
        models, config_of(tmp_path, renamed, tmp_path / "two.txt")
    )
    shares = table.set_index(["group", "pronunciation"])["share"]
    assert set(table["word"]) == {"x"}
    assert [shares[age, lexicon[word]] for age, word in spoken.items()] == [100, 100]
    unanimous = table[table["share"] == 100]
    assert unanimous["low"].between(0, 99).all() and (unanimous["high"] == 100).all()
    known = replace(models, lexicon={word: [way] for word, way in lexicon.items()})
    apart = hmmdiv.word_divergences(known, list(spoken.values())).iloc[0, 1]
    assert list(table["divergence"]) == pytest.approx([0, apart] * 2, abs=1e-4)


def test_variants_says_when_the_lexicon_lists_none(corpus, tmp_path):
    folder, _, rows, models = corpus
    with pytest.raises(hmmdiv.InputError, match="no word of the corpus has two pronunciations"):
        hmmdiv.pronunciation_variants(models, config_of(tmp_path, rows, folder / "lexicon.txt"))
