import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
import textbook
from praatio import textgrid
from typer.testing import CliRunner

from hmmdiv import InputError, load_models
from hmmdiv.cli import app
from hmmdiv.files.tsv import read_rows
from hmmdiv.inference.bigram import uniform_bigram
from hmmdiv.interchange.textgrid import write_textgrid
from hmmdiv.model.model_set import SearchWeights
from hmmdiv.model.storage import save_models
from hmmdiv.settings.features import FeatureSettings


@pytest.fixture
def run(tiny, tmp_path, monkeypatch):
    """Runs a command with HTK's tiny models, beside a folder `in` of two recordings."""
    monkeypatch.chdir(tmp_path)
    models = load_models(tiny / "after.mmf")
    lexicon = {"seam": ["S IY M"], "ah": ["AA"]}
    known = replace(
        models,
        features=FeatureSettings(trim_silence=False),
        bigram=uniform_bigram(list(models)),
        lexicon=lexicon,
    )
    save_models(known, tmp_path / "models.npz")
    for speaker, name in (("a", "u1"), ("b", "u2")):
        (tmp_path / "in" / speaker).mkdir(parents=True)
        shutil.copy(tiny / f"{name}.wav", tmp_path / "in" / speaker / "take.wav")
    return lambda command, *rest: CliRunner().invoke(app, [command, "models.npz", *rest])


def tier(path, name):
    return textgrid.openTextgrid(str(path), includeEmptyIntervals=False).getTier(name).entries


def test_textgrids_have_words_and_htks_phone_boundaries(run, tiny, tmp_path):
    # "moose" is not in the model's lexicon, so it comes from CMUdict.
    (tmp_path / "in/a/take.txt").write_text("Seam, ah… moose!", encoding="utf-16")
    assert run("align", "in/a/take.wav").exit_code == 0
    assert [w.label for w in tier("aligned/take.TextGrid", "words")] == ["seam", "ah", "moose"]
    expected = textbook.read_labels(tiny / "aligned.mlf")["u1"][1:-1]
    phones = tier("aligned/take.TextGrid", "phones")
    assert [phone.label for phone in phones] == [row[2] for row in expected]
    htk_times = np.array([row[:2] for row in expected], float) / 1e7
    np.testing.assert_allclose([phone[:2] for phone in phones], htk_times + 0.0075)


def test_the_table_has_the_textgrids_phones_and_keeps_a_formula_as_text(run):
    models = load_models("models.npz")
    renamed = {name.replace("S", "=S"): chain for name, chain in models.topologies.items()}
    save_models(
        replace(models, topologies=renamed, bigram=uniform_bigram(list(renamed))),
        Path("models.npz"),
    )
    result = run("align", "in/a", "--text", "=S IY M | AA | M UW =S", "--phones")
    assert (result.exit_code, result.stderr) == (0, "")
    rows = list(read_rows(Path("aligned/take.phones.tsv")))
    assert [(float(row["start"]), float(row["end"]), row["phone"]) for row in rows] == [
        tuple(phone) for phone in tier("aligned/take.TextGrid", "phones")
    ]
    assert all(-5 < float(row["goodness"]) <= 0 for row in rows)
    assert "\n'=S IY M\t'=S\t" in Path("aligned/take.phones.tsv").read_text()


def test_a_recording_that_does_not_fit_is_named_and_still_aligned(run):
    Path("in/a/take.txt").write_text("seam ah moose")
    Path("in/b/take.txt").write_text("seam ah moose")
    result = run("align", "in")
    assert result.exit_code == 0
    assert "b/take.wav: The recording does not fit" in result.stderr
    assert "a/take.wav" not in result.stderr
    assert len(tier("aligned/b/take.TextGrid", "words")) == 3


def test_an_existing_table_is_kept_unless_asked(run):
    mine = Path("in/a/take.phones.tsv")
    mine.write_text("my notes")
    arguments = ("align", "in/a", "--text", "seam", "--output", "in/a")
    assert "take.phones.tsv exists" in str(run(*arguments).exception)
    assert mine.read_text() == "my notes" and not Path("in/a/take.TextGrid").exists()
    assert run(*arguments, "--overwrite").exit_code == 0
    assert [row["phone"] for row in read_rows(mine)] == ["S", "IY", "M"]


def test_one_bad_recording_is_named_and_the_others_are_aligned(run, tmp_path):
    (tmp_path / "in/b/take.lab").write_text("m uw1 m | aa s | s iy m")
    result = run("align", "in", "--phones")
    assert isinstance(result.exception, InputError)
    assert "a/take.wav has no transcript" in str(result.exception)
    assert len(tier("aligned/b/take.TextGrid", "words")) == 3


def test_an_existing_textgrid_is_kept_unless_asked(run, tmp_path):
    mine = tmp_path / "in/a/take.TextGrid"
    mine.write_text("corrected in Praat")
    arguments = ("align", "in/a", "--text", "seam", "--output", "in/a")
    assert "exists" in str(run(*arguments).exception)
    assert mine.read_text() == "corrected in Praat"
    assert run(*arguments, "--overwrite").exit_code == 0
    assert tier(mine, "words")[0].label == "seam"


@pytest.mark.parametrize(
    ("text", "message"),
    [("cat", 'no phone "K"'), ("zzyq", 'lacks "zzyq"'), ("...", "empty"), ("seam " * 40, "short")],
)
def test_a_transcript_that_cannot_be_aligned_is_explained(run, text, message):
    assert message in str(run("align", "in/a", "--text", text).exception)


def test_recognize_prints_the_phones_and_names_what_it_cannot_read(run, tiny, tmp_path):
    (tmp_path / "in/broken.wav").write_text("not audio")
    soundfile.write(tmp_path / "in/click.wav", np.zeros(100), 16000)
    result = run("recognize", "in", "--bigram-weight", "0")
    decoded = textbook.read_labels(tiny / "decoded.mlf")
    first, second = (" ".join(row[2] for row in decoded[name][1:-1]) for name in ("u1", "u2"))
    assert result.stdout.splitlines() == [
        "audio\tphones",
        f"in/a/take.wav\t{first}",
        f"in/b/take.wav\t{second}",
    ]
    assert "2 of 4 recordings" in str(result.exception)
    assert "broken.wav is not audio" in str(result.exception)


def test_models_that_do_not_know_their_features_are_refused(tiny):
    result = CliRunner().invoke(app, ["recognize", str(tiny / "after.mmf"), str(tiny / "u1.wav")])
    assert "how its features were made" in str(result.exception)


@pytest.mark.parametrize("command", [["recognize"], ["align", "--text", "seam"]])
def test_a_cut_recording_is_not_taken_for_a_whole_one(run, tmp_path, command):
    path = tmp_path / "in/a/take.wav"
    path.write_bytes(path.read_bytes()[:-8000])
    assert "take.wav is cut short" in str(run(*command, "in/a").exception)


def test_a_mistyped_path_is_refused_before_anything_is_written(run, tmp_path):
    assert "inn does not exist" in str(run("align", "in", "inn").exception)
    assert not (tmp_path / "aligned").exists()


def test_a_lexicon_adds_words_and_takes_none_away(run, tmp_path):
    (tmp_path / "more.txt").write_text("smee S M IY\n")
    assert run("align", "in/a", "--text", "smee ah moose", "--lexicon", "more.txt").exit_code == 0
    assert [w.label for w in tier("aligned/take.TextGrid", "words")] == ["smee", "ah", "moose"]


def test_a_recording_in_the_models_place_is_called_one(run):
    result = CliRunner().invoke(app, ["align", "in/a/take.wav", "models.npz"])
    assert "take.wav is a recording" in str(result.exception)


def test_recognize_searches_with_the_weights_in_the_model_file(run):
    unrecorded = run("recognize", "in")
    assert "records no search weights" in unrecorded.stderr
    expected = run("recognize", "in", "--insertion-penalty=-1000").stdout
    models = replace(load_models("models.npz"), search=SearchWeights(12, -1000))
    save_models(models, Path("models.npz"))
    assert run("recognize", "in").stdout == expected != unrecorded.stdout
    assert run("recognize", "in", "--insertion-penalty=-5").stdout == unrecorded.stdout


def test_a_lone_subfolder_is_kept_in_the_output(run, tmp_path):
    shutil.rmtree("in/b")
    assert run("align", "in", "--text", "seam").exit_code == 0
    assert [p.as_posix() for p in Path("aligned").rglob("*.TextGrid")] == [
        "aligned/a/take.TextGrid"
    ]


@pytest.fixture
def session(run, tiny):
    """One recording of two utterances, 1 s apart, and a TextGrid. Returns the second's start."""
    first, second = (soundfile.read(tiny / f"{name}.wav")[0] for name in ("u1", "u2"))
    soundfile.write("in/a/take.wav", np.r_[first, np.zeros(16000), second], 16000)
    times = (np.cumsum([0, len(first), 16000, len(second)]) / 16000).tolist()
    said = [(times[0], times[1], "seam ah moose"), (times[2], times[3], "ah ah")]
    tiers = {"CHI": said, "MOT": [(0, 1, "zzyq"), said[1]]}
    write_textgrid(Path("in/a/take.TextGrid"), tiers, times[3])
    return times[2]


def test_each_utterance_of_a_tier_is_aligned_as_it_would_be_alone(run, session):
    assert "--tier" in str(run("align", "in/a", "--tier", "FAT").exception)
    assert run("align", "in/a", "--tier", "chi").exit_code == 0
    words = tier("aligned/take.TextGrid", "words")
    assert [word.label for word in words] == ["seam", "ah", "moose", "ah", "ah"]
    run("align", "in/b", "--text", "ah ah", "--output", "alone")
    alone = np.array([word[:2] for word in tier("alone/take.TextGrid", "words")])
    np.testing.assert_allclose([word[:2] for word in words[3:]], alone + session, atol=1e-5)


def test_an_utterance_that_fails_is_named_and_the_rest_of_its_tier_is_aligned(run, session):
    message = str(run("align", "in/a", "--tier", "MOT").exception)
    assert "take.wav, at 0 s" in message and "zzyq" in message
    assert [word.label for word in tier("aligned/take.TextGrid", "words")] == ["ah", "ah"]


def test_utterances_that_overlap_give_phones_that_do_not(run, session):
    Path("in/a/take.TextGrid").unlink()
    Path("in/a/take.cha").write_text(
        "@UTF8\n@Begin\n@Participants:\tCHI Target_Child\n"
        "*CHI:\tseam ah moose . \x150_1040\x15\n*CHI:\tah . \x15500_2900\x15\n@End\n"
    )
    assert run("align", "in/a").exit_code == 0
    words = tier("aligned/take.TextGrid", "words")
    assert [word.label for word in words] == ["seam", "ah", "moose", "ah"]


@pytest.mark.parametrize("output", ["in/a", "link"])
def test_a_textgrid_that_is_the_transcript_is_never_replaced(run, session, output):
    Path("link").symlink_to("in/a")
    before = Path("in/a/take.TextGrid").read_bytes()
    result = run("align", "in/a", "--tier", "CHI", "--output", output, "--overwrite")
    assert "is the transcript of" in str(result.exception)
    assert Path("in/a/take.TextGrid").read_bytes() == before


@pytest.mark.parametrize("command", [["recognize"], ["align", "--text", "seam"]])
def test_channels_that_cancel_are_named_with_the_option_that_mends_them(run, command):
    samples, rate = soundfile.read("in/a/take.wav")
    soundfile.write("in/a/take.wav", np.c_[samples, -samples], rate)
    assert "--channel" in str(run(*command, "in/a").exception)
    assert run(*command, "in/a", "--channel", "1").exit_code == 0
