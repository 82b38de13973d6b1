import numpy as np
import pytest
import soundfile

import hmmdiv
from hmmdiv.corpus.manifest import Utterance, Word, write_manifest
from hmmdiv.features.extraction import prepared_features
from hmmdiv.features.store import FeatureStore
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.study.layout import Layout
from hmmdiv.study.stages import extract_features


def utterance(name, audio, **span):
    return Utterance(name, "s", "g", "train", str(audio), 1.0, [Word("", ["a"])], **span)


def test_the_store_holds_each_spans_features_for_any_number_of_threads(tiny, tmp_path, monkeypatch):
    monkeypatch.setattr(extract_features, "BATCH_SECONDS", 2)
    layout, settings = Layout(tmp_path), FeatureSettings(deltas=0, trim_silence=False)
    whole = [utterance(f"u{n}", tiny / f"u{n}.wav") for n in range(1, 7)]
    part = utterance("part", tiny / "u1.wav", start=0.25, end=0.5, channel=1)
    write_manifest(layout.utterances, [*whole, part, utterance("tiny", part.audio, end=0.01)])
    files = []
    for threads in (1, 3):
        extract_features.run(tmp_path, settings, threads)
        files.append(layout.features(settings).read_bytes())
    assert files[0] == files[1]

    store = FeatureStore(layout.features(settings), FeatureSettings(trim_silence=False))
    expected = np.fromfile(tiny / "u5.mfc", ">f4", offset=12).reshape(-1, 39)
    np.testing.assert_allclose(store.read(["u5"]), expected, atol=1e-3)
    samples, rate = soundfile.read(part.audio, start=4000, stop=8000)
    np.testing.assert_array_equal(store.read(["part", "tiny"]), hmmdiv.mfcc(samples, rate))


def test_the_store_holds_what_python_prepares_from_mfccs(tiny, tmp_path):
    layout, settings = Layout(tmp_path), FeatureSettings()
    write_manifest(layout.utterances, [utterance("u", tiny / "u1.wav")])
    extract_features.run(tmp_path, settings)
    expected = prepared_features(hmmdiv.mfcc(*soundfile.read(tiny / "u1.wav")), settings).frames
    store = FeatureStore(layout.features(settings), settings)
    np.testing.assert_array_equal(store.read(["u"]), expected)
    with pytest.raises(hmmdiv.InputError, match="other settings"):
        FeatureStore(layout.features(settings), FeatureSettings(trim_silence=False))


def test_a_lost_recording_is_named_and_leaves_no_store(tiny, tmp_path):
    utterances = [utterance("a", tiny / "u1.wav"), utterance("b", tmp_path / "lost.wav")]
    write_manifest(Layout(tmp_path).utterances, utterances)
    with pytest.raises(hmmdiv.InputError, match=r"lost\.wav"):
        extract_features.run(tmp_path, FeatureSettings(), 2)
    assert not list((tmp_path / "features").iterdir())
