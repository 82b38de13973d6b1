from dataclasses import replace

import numpy as np
import pytest
import soundfile
import soxr
import textbook
import voices
from threadpoolctl import threadpool_info, threadpool_limits

import hmmdiv
from hmmdiv.adaptation.speakers import adapted
from hmmdiv.features.extraction import extract_features
from hmmdiv.inference.bigram import uniform_bigram
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.given import given_dataset
from hmmdiv.settings.features import FeatureSettings


@pytest.fixture(scope="module")
def plain():
    return hmmdiv.Recognizer(voices.plain_models())


@pytest.fixture(scope="module")
def adapting():
    return hmmdiv.Recognizer(voices.with_everything()[-1].models)


@pytest.fixture
def htk(tiny):
    models = hmmdiv.load_models(tiny / "after.mmf")
    untrimmed = FeatureSettings(trim_silence=False)
    models = replace(models, features=untrimmed, bigram=uniform_bigram(list(models)))
    return hmmdiv.Recognizer(models, bigram_weight=0)


def test_phones_and_boundaries_are_hvites(htk, tiny):
    audio = soundfile.read(tiny / "u1.wav")
    decoded, aligned = (
        textbook.read_labels(tiny / f"{name}.mlf")["u1"][1:-1] for name in ("decoded", "aligned")
    )
    assert htk.recognize(*audio) == [row[2] for row in decoded]
    table = htk.align(*audio, "Seem, ah, moose!")
    assert list(table) == ["word", "phone", "start", "end", "goodness"]
    assert table.word.tolist() == ["seem"] * 3 + ["ah"] + ["moose"] * 3
    assert table.phone.tolist() == [row[2] for row in aligned]
    htk_times = np.array([row[:2] for row in aligned], float) / 1e7
    np.testing.assert_allclose(table[["start", "end"]], htk_times + 0.0075)
    in_phones = htk.align(*audio, ["S", "IY", "M", "|", "AA", "|", "M", "UW", "S"], phones=True)
    assert in_phones.drop(columns="word").equals(table.drop(columns="word"))


def test_another_recordings_transcript_is_aligned_with_a_warning(plain, takes):
    own, other = takes["child"][:2]
    assert plain.align(*own.audio, own.phones, phones=True).attrs["fit"] > 0.35
    with pytest.warns(hmmdiv.MisfitWarning, match="does not fit"):
        table = plain.align(*own.audio, other.phones, phones=True)
    assert table.phone.tolist() == other.phones


def test_features_are_made_at_the_models_rate_and_not_the_recordings(takes):
    settings = FeatureSettings(sample_rate=8000, convention="librosa")
    recognizer = hmmdiv.Recognizer(replace(voices.plain_models(), features=settings))
    samples, rate = takes["child"][0].audio
    expected = extract_features(soxr.resample(samples, rate, 8000), 8000, settings).frames
    np.testing.assert_allclose(recognizer.features(samples, rate), expected, atol=0.01)


def test_zeros_around_a_recording_only_shift_its_times(plain, takes):
    (samples, rate), _, phones = takes["child"][0]
    padded = np.pad(samples, 5 * rate)
    assert len(plain.features(padded, rate)) < len(samples) / rate * 100 + 50
    before, after = (plain.align(one, rate, phones, phones=True) for one in (samples, padded))
    np.testing.assert_allclose(after[["start", "end"]] - 5, before[["start", "end"]], atol=0.031)


def test_the_phones_of_a_tightly_cut_recording_lie_within_it(plain, takes):
    (samples, rate), _, phones = takes["child"][0]
    whole = plain.align(samples, rate, phones, phones=True)
    cut = samples[int((whole.start.min() + 0.05) * rate) : int((whole.end.max() - 0.05) * rate)]
    table = plain.align(cut, rate, phones, phones=True)
    assert (table.start < table.end).all()
    assert 0 <= table.start.min() < 0.03 and -0.03 < table.end.max() - len(cut) / rate <= 0


def test_a_speakers_recordings_are_adapted_as_in_a_study(adapting, takes):
    recordings = [take.audio for take in takes["child"]]
    models, speaker = adapting.models, adapting.for_speaker(recordings)
    arrays = [extract_features(*audio, models.features).frames for audio in recordings]
    expected = voices.all_frames(adapted(models, given_dataset(arrays, speakers=[1] * 4)))
    frames = np.concatenate([speaker.features(*audio) for audio in recordings])
    np.testing.assert_allclose(frames, expected, atol=1e-4)
    alone = adapting.features(*recordings[0])
    assert np.abs(alone - expected[: len(alone)]).max() > 0.1


@pytest.mark.parametrize("kind", ["plain", "adapting"])
def test_audio_mfccs_and_the_recognizers_features_give_the_same_phones(request, kind, takes):
    recognizer, recordings = request.getfixturevalue(kind), [t.audio for t in takes["child"]]
    expected = [recognizer.recognize(*audio) for audio in recordings]
    for extract in (hmmdiv.mfcc, recognizer.features):
        assert recognizer.recognize_features([extract(*audio) for audio in recordings]) == expected


def test_accuracy_counts_each_error_against_the_transcripts_length(plain, takes):
    features = [hmmdiv.mfcc(*take.audio) for take in takes["child"][:2]]
    first, second = plain.recognize_features(features)
    assert plain.accuracy(features, [first, " | ".join(second)]) == 100
    total = len(first) + len(second) - 2
    assert plain.accuracy(features, [first[2:], second]) == pytest.approx(100 * (1 - 2 / total))
    with pytest.raises(hmmdiv.InputError, match="lack most of the transcripts' phones"):
        plain.accuracy(features, ["we call it", "bear"])


NOISE = np.random.default_rng(0).normal(0, 0.1, 16000)


@pytest.mark.parametrize(
    ("samples", "rate", "message"),
    [
        (np.zeros(16000), 16000, "no sound"),
        (np.c_[NOISE, -NOISE], 16000, "cancel"),
        (NOISE[:100], 16000, "shorter than one frame"),
        (NOISE[:600], 16000, "too short"),
        (np.broadcast_to(0.1, 4000 * 1201), 4000, "over 20 minutes"),
        (NOISE, 16, "rate is 16"),
        (16000, NOISE, "in that order"),
        ("take.wav", 16000, "soundfile.read"),
    ],
)
def test_what_is_no_recording_is_refused(htk, samples, rate, message):
    with pytest.raises(hmmdiv.InputError, match=message):
        htk.recognize(samples, rate)
    with pytest.raises(hmmdiv.InputError, match=message):
        htk.align(samples, rate, "ah")


def test_models_that_cannot_recognise_are_refused(tiny):
    with pytest.raises(hmmdiv.InputError, match="how its features were made"):
        hmmdiv.Recognizer(tiny / "after.mmf")
    with pytest.raises(hmmdiv.InputError, match=r"lacks .*sil"):
        hmmdiv.Recognizer(voices.plain_models().measured())
    with pytest.raises(hmmdiv.InputError, match="bigram_weight is -1"):
        hmmdiv.Recognizer(voices.plain_models(), bigram_weight=-1)


def test_recognition_has_one_blas_thread_and_leaves_the_callers_number(plain, takes, monkeypatch):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    seen, decode = [], Decoder.decode
    monkeypatch.setattr(Decoder, "decode", lambda *given: seen.append(threads()) or decode(*given))
    with threadpool_limits(2, "blas"):
        plain.recognize(*takes["man"][0].audio)
        assert (seen, threads()) == ([{1}], {2})


def test_a_shortened_word_is_read_with_cmudict_though_the_models_know_the_whole_one(htk, tiny):
    models = replace(htk.models, lexicon={"seems": ["S IY M S"]})
    table = hmmdiv.Recognizer(models).align(*soundfile.read(tiny / "u1.wav"), "seem(s)")
    assert table.phone.tolist() == ["S", "IY", "M"]
