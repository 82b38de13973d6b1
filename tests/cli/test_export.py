import os
import re
import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from interchange.model_texts import HTK
from typer.testing import CliRunner

from hmmdiv import InputError, ModelSet, load_models
from hmmdiv.cli import app
from hmmdiv.corpus.manifest import Utterance, Word, write_manifest
from hmmdiv.features.store import write_store
from hmmdiv.files.tsv import read_rows, write_rows
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import phone_loop
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.interchange.htk_names import NAME, unquoted
from hmmdiv.model.model_set import Bigram
from hmmdiv.model.storage import save_models
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.layout import Layout

NAMES = ["9", "nan", "{", '"ə\\', "@", "sil"]
"""Each is special to HTK or to sclite."""


def export(*arguments):
    result = CliRunner().invoke(app, ["export", *map(str, arguments)], catch_exceptions=False)
    return [line for line in result.stdout.splitlines() if not line.startswith("#")]


@pytest.fixture
def study(tiny, tmp_path):
    """The stored models of a study with one group in its second fold, and odd names throughout."""
    layout, features = Layout(tmp_path / "study"), FeatureSettings()
    experiment = layout.experiment("my recipe", "6;0", 2)
    htk = load_models(tiny / "after.mmf")
    bigram = Bigram(NAMES, np.log(np.random.default_rng(0).dirichlet(np.ones(7), 7)))
    topologies = dict(zip(NAMES, htk.topologies.values(), strict=True))
    save_models(ModelSet(htk.mixtures, topologies, None, features, bigram), experiment.models(3))
    frames = {f"../u {n}": read_features(tiny / f"u{n}.mfc") for n in range(1, 7)}
    write_store(layout.features(features), features, frames.items())
    utterances = [
        Utterance(
            name, f"child {n // 2}", "6;0", "train", "", 1, [Word("", ["9"])], fold=1 + (n > 1)
        )
        for n, name in enumerate(frames)
    ]
    write_manifest(layout.utterances, utterances)
    write_rows(layout.groups, ["group"], [["6;0"]])
    search = {"bigram": "group", "bigram_weight": 30, "insertion_penalty": -5}
    write_rows(experiment.bigram, list(search), [list(search.values())])
    rows = [[2, "../u 3", "9", "9"], [3, "../u 3", "9 { @", '9 "ə\\ @'], [3, "../u 5", "nan", ""]]
    write_rows(experiment.hypotheses, ["iteration", "utterance", "reference", "hypothesis"], rows)
    return experiment.models(3)


def run(command, folder):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, check=True)
    return done.stdout.decode()


def test_exported_models_read_back_with_their_ties(tmp_path):
    (tmp_path / "hmmdefs").write_text(HTK)
    assert export(tmp_path / "hmmdefs", tmp_path / "out") == []
    before, after = load_models(tmp_path / "hmmdefs"), load_models(tmp_path / "out/models.mmf")
    assert list(after) == list(before)
    assert after.topologies["sp"].states[0] == after.topologies["ə"].states[1]
    np.testing.assert_allclose(after.variance_floor, before.variance_floor)
    for name in before:
        for part in ("start", "transitions", "weights", "means", "variances"):
            np.testing.assert_allclose(getattr(after[name], part), getattr(before[name], part))


def test_a_studys_features_and_hypotheses_are_those_of_the_models_cell(study, tiny, tmp_path):
    out = tmp_path / "out"
    assert " -s 30 -p -5 " in export(study, out)[0]
    names = {row["utterance"]: row["exported"] for row in read_rows(out / "names.tsv")}
    assert (out / "train.scp").read_text().split() == [
        f"features/{names[name]}.mfc" for name in ("../u 1", "../u 2")
    ]
    assert (out / f"features/{names['../u 4']}.mfc").read_bytes() == (tiny / "u4.mfc").read_bytes()
    assert (out / "reference.trn").read_text() == "9 %7B %40 (s002_u00003)\nnan (s003_u00005)\n"
    assert list(load_models(out / "models.mmf")) == NAMES


@pytest.mark.parametrize("trim", [True, False])
def test_an_export_says_whether_its_frames_were_trimmed(study, tmp_path, trim):
    models = replace(load_models(study), features=FeatureSettings(trim_silence=trim))
    save_models(models, tmp_path / "alone.npz")
    said = CliRunner().invoke(app, ["export", str(tmp_path / "alone.npz"), str(tmp_path / "out")])
    assert ("trim_silence: false" in said.stdout) == trim
    assert ('<HMMSETID> "trimmed' in (tmp_path / "out/models.mmf").read_text()) == trim
    assert load_models(tmp_path / "out/models.mmf").parameter_kind == "MFCC_0_D_A_Z"


def test_the_network_holds_the_decoders_grammar(study, tmp_path):
    export(study, tmp_path / "out", "--no-features")
    assert not (tmp_path / "out/features").exists()
    links = re.findall(r"S=(\d+) E=(\d+) l=(\S+)", (tmp_path / "out/network.slf").read_text())
    units, expected = phone_loop(load_models(study).bigram, 1, 0)
    weights = np.full_like(expected, -np.inf)
    for source, target, weight in links:
        weights[int(source), min(int(target), len(units))] = float(weight)
    np.testing.assert_allclose(weights, expected, rtol=1e-7)


def test_hypotheses_from_before_the_models_were_trained_are_not_exported(study, tmp_path):
    os.utime(study.parents[1] / "hypotheses.tsv", (1e9, 1e9))
    assert [command.split()[0] for command in export(study, tmp_path / "out")] == ["HVite"]
    assert not (tmp_path / "out/hypothesis.mlf").exists()


def test_nothing_is_overwritten_and_a_failure_leaves_nothing(study, tmp_path):
    with pytest.raises(InputError, match="not an empty folder"):
        export(study, tmp_path)
    write_rows(study.parents[1] / "hypotheses.tsv", ["iteration", "utterance"], [[3, "gone"]])
    with pytest.raises(InputError, match="out of date"):
        export(study, tmp_path / "out")
    assert not any((tmp_path / "out").iterdir())


@pytest.mark.skipif(not shutil.which("HVite"), reason="HTK is not installed")
def test_htk_finds_our_paths_and_scores_our_hypotheses(study, tmp_path):
    out = tmp_path / "out"
    hvite, hresults, _ = export(study, out)
    run(hvite, out)
    heard = re.findall(rb'^"\*.*?\n(.*?)^\.$', (out / "hvite.mlf").read_bytes(), re.M | re.S)
    models = load_models(study)
    decoder = Decoder(models, phone_loop(models.bigram, 30, -5))
    for file, lines in zip((out / "test.scp").read_text().split(), heard, strict=True):
        frames = read_features(out / file)
        [ours] = decoder.decode(frames, np.array([0, len(frames)]))
        theirs = [
            (unquoted(NAME.match(name)), int(start) // 100_000)
            for start, _, name, _ in map(bytes.split, lines.splitlines())
        ]
        assert theirs == [s for s in zip(ours.names, ours.starts, strict=True) if s[0] != "sil"]
    assert "[H=2, D=1, S=1, I=0, N=4]" in run(hresults, out)


@pytest.mark.skipif(not shutil.which("sctk"), reason="SCTK is not installed")
def test_sclite_scores_our_hypotheses(study, tmp_path):
    sclite = export(study, tmp_path / "out")[2]
    assert re.search(
        r"Sum/Avg\|\s+2\s+4 \| 50.0\s+25.0\s+25.0", run(f"sctk {sclite}", tmp_path / "out")
    )
