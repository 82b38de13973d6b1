"""`hmmdiv.train`."""

import numpy as np
import pytest
import soundfile
import voices

import hmmdiv

QUICK = {"mixtures": [1, 1, 1, 2]}


def given(split):
    utterances, frames, _ = voices.recorded()
    chosen = [u for u in utterances if u.split == split]
    transcripts = [" | ".join(word.pronunciations[0] for word in u.words) for u in chosen]
    return [frames[u.name] for u in chosen], transcripts


def assert_same(first, second):
    assert list(first) == list(second)
    np.testing.assert_equal(first.mixtures, second.mixtures)


@pytest.fixture(scope="module")
def models():
    return hmmdiv.train(*given("train"), training=QUICK, recognition={"bigram_weight": 5})


def test_saved_models_recognise_new_speakers_with_their_own_weights(models, tmp_path):
    hmmdiv.save_models(models, str(tmp_path / "mine.npz"))
    recognizer = hmmdiv.Recognizer(tmp_path / "mine.npz")
    assert (recognizer.search, recognizer.models.features) == (models.search, models.features)
    assert models.search.bigram_weight == 5
    features, transcripts = given("test")
    assert recognizer.accuracy(features, transcripts) > 50
    assert recognizer.accuracy(features, transcripts[::-1]) < 20


def test_lists_of_phones_train_as_strings_do(models):
    features, transcripts = given("train")
    lists = (transcript.split() for transcript in transcripts)
    assert_same(hmmdiv.train((f.astype(float) for f in features), lists, training=QUICK), models)


def test_the_recognizers_features_train_as_mfccs_do(models, tiny):
    recordings = [soundfile.read(path) for path in sorted(tiny.glob("u?.wav"))]
    first, second = (
        hmmdiv.train([extract(*r) for r in recordings], ["a b"] * len(recordings), training=QUICK)
        for extract in (hmmdiv.mfcc, hmmdiv.Recognizer(models).features)
    )
    assert first.features == second.features == models.features
    assert_same(first, second)


@pytest.mark.parametrize("width", [1, 13, 39, 64])
def test_own_features_of_any_width_give_back_the_means_that_made_them(width):
    rng, means = np.random.default_rng(width), {"sil": 0, "x": 4, "y": 8, "z": -5}
    transcripts = [rng.permutation(["x", "y", "z"]) for _ in range(40)]
    paths = [np.repeat([means[p] for p in ("sil", *said, "sil")], 12) for said in transcripts]
    features = [path[:, None] + rng.normal(size=(len(path), width)) for path in paths]
    models = hmmdiv.train(
        features, transcripts, model={"states": 1}, training={"mixtures": [1] * 6}
    )
    for phone in "xyz":
        np.testing.assert_allclose(models[phone].means, means[phone], atol=0.25)
    recognizer = hmmdiv.Recognizer(models)
    assert recognizer.accuracy(features, transcripts) == 100
    with pytest.raises(hmmdiv.InputError, match="features of your own"):
        recognizer.recognize(rng.normal(size=16000), 16000)


def test_mfccs_that_are_called_own_are_not_recorded_as_hmmdivs():
    assert hmmdiv.train(*given("test"), features="own", training=QUICK).features is None


def test_an_utterance_too_short_for_its_phones_is_named():
    features, transcripts = given("test")
    transcripts[3] = " ".join([transcripts[3]] * 20)
    with pytest.warns(UserWarning, match=r"utterances at \[3\] have too few frames") as caught:
        hmmdiv.train(features, transcripts, training=QUICK)
    assert caught[0].filename == __file__


X = np.random.default_rng(0).normal(size=(50, 4))


@pytest.mark.parametrize(
    ("features", "transcripts", "options", "message"),
    [
        ([], [], {}, "features is empty"),
        (X, ["a"], {}, r"features\[0\] has shape \(4,\)"),
        (["take.wav"], ["a"], {}, "not an array of numbers"),
        ([X.T, X[:40].T], ["a", "a"], {}, "transpose"),
        ([X, X * np.nan], ["a", "a"], {}, r"features\[1\] holds NaN"),
        ([X * [1, 1, 0, 1]], ["a"], {}, "Column 2"),
        ([X, X], ["a"], {}, "2 arrays of features and 1 transcripts"),
        ([X], "a", {}, "transcripts is not a list"),
        ([X], [[1, 2]], {}, r"transcripts\[0\] is not text"),
        ([X, X], ["a", "sil |"], {}, r"transcripts\[1\] has no phones"),
        ([X], ["a"], {"speakers": ["ann", "bo"]}, "2 speakers"),
        ([X], ["a " * 30], {}, "fewer frames"),
        ([X], ["a"], {"training": {"mixture": [1]}}, 'Did you mean "mixtures"'),
        ([X], ["a"], {"features": {"warp": True}}, "describes 39 MFCCs"),
        ([X], ["a"], {"training": {"fmllr_at": [4]}}, "needs the features of hmmdiv.mfcc"),
    ],
)
def test_wrong_arguments_are_explained(features, transcripts, options, message):
    with pytest.raises(hmmdiv.InputError, match=message):
        hmmdiv.train(features, transcripts, **options)
