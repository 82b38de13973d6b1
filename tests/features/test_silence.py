"""Silence around and within synthetic speech must leave its features and models as they were."""

from functools import cache

import numpy as np
import pytest
from scipy.signal import butter, lfilter

from hmmdiv import global_divergence, mfcc
from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.corpus.synthetic.articulation import articulate
from hmmdiv.corpus.synthetic.language import make_lexicon, make_sentence
from hmmdiv.corpus.synthetic.synthesis import RATE, synthesise
from hmmdiv.corpus.synthetic.voice import make_voice
from hmmdiv.features.extraction import extract_features, prepared_features
from hmmdiv.inference.align import Aligner
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.settings.features import FeatureSettings
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.schedule import train

DEFAULT = FeatureSettings()
SHIFT = RATE // 100


@cache
def sentences():
    rng = np.random.default_rng(5)
    lexicon, made = make_lexicon(rng), []
    for age in (6, 10, 14, 30):
        voice = make_voice(age, female=True, rng=rng)
        for _ in range(8):
            words = make_sentence(lexicon, rng)
            samples = synthesise(articulate([lexicon[w] for w in words], voice, rng), voice, rng)
            made.append((samples / 32768, [Word(w, [" ".join(lexicon[w])]) for w in words]))
    return made


def silence(kind, samples, seconds):
    rng, length = np.random.default_rng(len(samples)), seconds * RATE
    room = rng.normal(0, samples[:800].std(), length)
    ticks = np.abs(samples).max() / 30 * (np.arange(length) % 6400 < 1600)
    return {
        "zeros": np.zeros(length),
        "room": room,
        "dither": rng.integers(-1, 2, length) / 32768,
        "machine": room + ticks * np.sin(2 * np.pi * 400 * np.arange(length) / RATE),
    }[kind]


def padded(kind, samples, seconds=5):
    return np.r_[silence(kind, samples, seconds), samples, silence(kind, samples, seconds)]


@cache
def models_with(kind):
    utterances, frames = [], {}
    for number, (samples, words) in enumerate(sentences()):
        audio = padded(kind, samples, 1) if kind else samples
        frames[str(number)] = extract_features(audio, RATE, DEFAULT).frames
        utterances.append(Utterance(str(number), "s", "g", "train", "", 1.0, words))
    data = TranscribedDataset(Dataset(utterances, FramesInMemory(frames)))
    recipe = RecipeSections(training={"mixtures": [1] * 6})
    return list(train(flat_start(data, recipe), data, recipe.training, range(1, 7)))[-1].models


def phone_starts(samples, words):
    frames, positions = extract_features(samples, RATE, DEFAULT).for_alignment()
    segments = Aligner(models_with(None)).align(frames, words).segments
    return np.array([positions[s.start] for s in segments if s.word is not None])


@pytest.mark.parametrize("kind", ["zeros", "room", "dither", "machine"])
@pytest.mark.parametrize(
    "settings", [DEFAULT, FeatureSettings(sample_rate=8000), FeatureSettings(convention="librosa")]
)
def test_padding_changes_neither_the_speech_frames_nor_the_amount_of_silence(kind, settings):
    for samples, _ in sentences()[::8]:
        plain = extract_features(samples, RATE, settings)
        longer = extract_features(padded(kind, samples), RATE, settings)
        assert abs(len(longer.frames) - len(plain.frames)) < 50
        c0 = plain.frames[:, 12 if settings.convention == "htk" else 0]
        loud = c0 > np.median(c0)
        places = np.searchsorted(longer.positions, plain.positions[loud] + 500)
        assert (longer.positions[places] == plain.positions[loud] + 500).all()
        change = np.abs(longer.frames[places] - plain.frames[loud])[:, :13]
        assert (change.mean(axis=0) < 0.15 * plain.frames[:, :13].std(axis=0)).all()


@pytest.mark.parametrize("kind", ["zeros", "room"])
def test_padding_moves_neither_gadd_nor_boundaries(kind):
    phones = list(models_with(None).measured())
    plain, longer = (global_divergence(models_with(k).select(phones)) for k in (None, kind))
    assert longer == pytest.approx(plain, rel=0.1)
    for samples, words in sentences()[::4]:
        moved = phone_starts(padded(kind, samples), words) - 500 - phone_starts(samples, words)
        assert np.abs(moved).max() <= 2


def test_a_noise_gate_leaves_the_boundaries():
    """The gate closes 50 ms from any sound, so it takes no phone."""
    moved = []
    for samples, words in sentences()[::2]:
        blocks = samples[: len(samples) // SHIFT * SHIFT].reshape(-1, SHIFT)
        is_open = np.convolve(blocks.std(axis=1) > 2 * samples[:800].std(), np.ones(11), "same") > 0
        gated = blocks * is_open[:, None]
        assert (gated == 0).all(axis=1).mean() > 0.05
        moved += [*phone_starts(gated.ravel(), words) - phone_starts(samples, words)]
    assert np.mean(np.abs(moved) <= 2) > 0.9


def test_a_long_pause_is_shortened_and_a_distant_speaker_after_it_is_kept():
    near, far = sentences()[0][0], sentences()[9][0] / 5
    pause = silence("room", far, 10)
    positions = extract_features(np.r_[near, pause, far], RATE, DEFAULT).positions
    first, end = len(near) // SHIFT, (len(near) + len(pause)) // SHIFT
    assert np.count_nonzero((positions > first) & (positions < end)) < 70
    alone = extract_features(far, RATE, DEFAULT).positions
    assert np.isin(alone[20:-20] + end, positions).all()


@pytest.mark.parametrize("convention", ["htk", "librosa"])
@pytest.mark.parametrize("seconds", [0.06, 0.25])
def test_a_knock_far_louder_than_the_speech_leaves_its_frames(convention, seconds):
    settings = FeatureSettings(convention=convention, deltas=0)
    for samples, _ in sentences()[::6]:
        knock = np.random.default_rng(0).normal(0, 10 * samples.max(), round(seconds * RATE))
        room = silence("room", samples, 1)
        plain = extract_features(np.r_[samples, room] / 20, RATE, settings)
        knocked = extract_features(np.r_[samples, room, knock, room] / 20, RATE, settings)
        _, before, after = np.intersect1d(plain.positions, knocked.positions, return_indices=True)
        assert len(before) > 0.97 * len(set(plain.positions))
        moved = np.median(knocked.frames[after] - plain.frames[before], axis=0)
        assert np.abs(moved / plain.frames.std(axis=0)).mean() < 0.5


def test_a_single_short_word_is_not_taken_for_a_knock():
    samples = sentences()[0][0]
    middle = np.abs(samples).argmax()
    audio = np.r_[silence("room", samples, 2), 20 * samples[middle - 1600 : middle + 1600]]
    audio = np.r_[audio, silence("room", samples, 2)] / 20
    frames, positions = extract_features(audio, RATE, DEFAULT)
    assert 200 in positions
    assert len(positions) < 70
    word = frames[(positions >= 200) & (positions < 218), :12]
    assert np.abs(word.mean(axis=0)).mean() < 0.5 * np.abs(frames[:10, :12].mean(axis=0)).mean()


def test_a_hiss_with_no_voice_is_kept_beside_a_faint_thump():
    rng = np.random.default_rng(0)
    audio = lfilter([1e-3], [1, -0.95], rng.normal(size=3 * RATE))
    high_pass = butter(6, 4000, "highpass", fs=RATE)
    audio[20000:28000] += lfilter(*high_pass, rng.normal(0, 0.1, 8000))
    audio[3000:6000] += 0.02 * np.sin(0.1 * np.arange(3000)) + audio[3000:6000] * 4
    assert np.isin(np.arange(125, 173), extract_features(audio, RATE, DEFAULT).positions).all()


def test_tightly_cut_speech_keeps_every_frame_and_gains_a_margin_that_no_phone_is_aligned_to():
    samples, words = sentences()[0]
    loud = np.flatnonzero(np.abs(samples) > 0.2 * np.abs(samples).max())
    tight = samples[loud[0] : loud[-1]]
    features, length = extract_features(tight, RATE, DEFAULT), len(mfcc(tight, RATE))
    assert features.positions.tolist() == [0] * 15 + [*range(length)] + [length - 1] * 15
    assert len(features.for_alignment().frames) == length + 4
    assert (np.diff(phone_starts(tight, words)) >= 3).all()


@pytest.mark.parametrize("deltas", [0, 1, 2])
def test_preparing_mfccs_gives_the_recordings_features_and_a_second_time_changes_nothing(deltas):
    settings = FeatureSettings(deltas=deltas)
    for samples, _ in sentences()[::4]:
        audio = padded("zeros", samples, 1)
        once = prepared_features(mfcc(audio, RATE, deltas=deltas), settings).frames
        full = extract_features(audio, RATE, DEFAULT).frames
        np.testing.assert_array_equal(once, full[:, : settings.stored_dimensions])
        np.testing.assert_array_equal(prepared_features(once, settings).frames, once)


def test_any_mixture_of_sound_and_zeros_gives_finite_frames_in_order():
    rng = np.random.default_rng(0)
    for _ in range(200):
        gains = rng.choice([0, 1e-5, 1e-3, 0.3], rng.integers(1, 6))
        samples = np.concatenate([g * rng.normal(size=rng.integers(1, 3000)) for g in gains])
        features, length = extract_features(samples, RATE, DEFAULT), len(mfcc(samples, RATE))
        for frames, positions in (features, features.for_alignment()):
            assert np.isfinite(frames).all()
            assert len(frames) == len(positions)
            assert (len(frames) > 0) == (length > 0)
            assert (np.diff([0, *positions, max(length - 1, 0)]) >= 0).all()
