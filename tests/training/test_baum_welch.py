from dataclasses import replace

import numpy as np
import pytest
import textbook
from textbook import speech_of, words_of

from hmmdiv import Hmm, InputError, load_models
from hmmdiv.inference import dataset
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.model.mixtures import Mixtures, split_heaviest
from hmmdiv.settings.recipe import RecipeSections
from hmmdiv.training.accumulate import accumulate, measure_fit
from hmmdiv.training.flat_start import flat_start
from hmmdiv.training.schedule import train
from hmmdiv.training.update import update


def tiny_speech(tiny, threads=1):
    labels = textbook.read_labels(tiny / "labels.mlf")
    transcripts = [words_of(*(row[0] for row in rows[1:-1])) for rows in labels.values()]
    frames = [read_features(tiny / f"{name}.mfc") for name in labels]
    return TranscribedDataset(speech_of(transcripts, frames, threads))


def trained(data, **sections):
    recipe = RecipeSections(**sections)
    steps = range(1, recipe.training.iterations + 1)
    return list(train(flat_start(data, recipe), data, recipe.training, steps))


def test_one_update_gives_htks_next_model_and_log_likelihood(tiny):
    before, expected = (load_models(tiny / name) for name in ("before.mmf", "after.mmf"))
    statistics = accumulate(before, tiny_speech(tiny))
    assert statistics.fit.frames == 712
    assert statistics.fit.log_likelihood / 712 == pytest.approx(-68.76304, abs=2e-5)
    after, _ = update(before, statistics)
    for name, hmm in expected.items():
        np.testing.assert_allclose(after[name].means, hmm.means, atol=1e-3)
        np.testing.assert_allclose(after[name].variances, hmm.variances, rtol=1e-3)
        np.testing.assert_allclose(after[name].weights, hmm.weights, atol=1e-4)
        np.testing.assert_allclose(after[name].transitions, hmm.transitions, atol=1e-4)


def test_log_likelihood_never_falls_while_mixtures_and_graphs_stay_the_same(tiny):
    mixtures = [1] * 8 + [2] * 6
    log = [
        step.fit.log_likelihood
        for step in trained(tiny_speech(tiny), training={"mixtures": mixtures})
    ]
    for stretch in (log[:2], log[2:8], log[8:]):
        assert (np.diff(stretch) > -1e-2).all()
    assert log[-1] > log[0] + 1000


def test_each_row_describes_the_model_after_its_update(tiny):
    data = tiny_speech(tiny)
    for step in trained(data, training={"mixtures": [1, 1, 1, 1, 2, 2]}):
        assert step.fit == measure_fit(step.models, data)


def test_threads_and_splits_into_jobs_change_no_bit(tiny, monkeypatch):
    monkeypatch.setattr(dataset, "BATCH_FRAMES", 100)
    recipe = RecipeSections(training={"mixtures": [1, 1, 1, 2, 2, 4]})
    whole = trained(tiny_speech(tiny), training=recipe.training)
    rest = list(train(whole[3].models, tiny_speech(tiny, threads=3), recipe.training, range(5, 7)))
    assert [step.fit for step in rest] == [step.fit for step in whole[4:]]
    for found, expected in zip(rest[-1].models.mixtures, whole[-1].models.mixtures, strict=True):
        np.testing.assert_array_equal(found, expected)


def chain(means, loops):
    transitions = np.diag(loops) + np.diag(1 - np.array(loops[:-1]), k=1)
    means = np.array(means, float)[:, None]
    return Hmm([1, 0, 0], transitions, np.ones((3, 1)), means, np.full_like(means, 0.5))


KNOWN = {
    "sil": chain([[0, -1], [0, 0], [0, 1]], [0.6, 0.6, 0.6]),
    "a": chain([[4, 0], [4, 4], [8, 4]], [0.5, 0.8, 0.6]),
    "b": chain([[-4, 0], [-4, -4], [-8, -4]], [0.7, 0.6, 0.7]),
}


def sampled(count, said=lambda rng: rng.choice(["a", "b"], rng.integers(1, 5))):
    rng = np.random.default_rng(0)
    transcripts = [said(rng) for _ in range(count)]
    frames = [
        np.concatenate([KNOWN[name].sample(rng).features for name in ("sil", *phones, "sil")])
        for phones in transcripts
    ]
    return transcripts, frames


def test_training_from_a_flat_start_recovers_a_known_model():
    transcripts, frames = sampled(600)
    data = TranscribedDataset(speech_of([words_of(" ".join(t)) for t in transcripts], frames))
    models = trained(data, training={"mixtures": [1] * 20, "pauses_from": 99})[-1].models
    for name in "ab":
        np.testing.assert_allclose(models[name].means, KNOWN[name].means, atol=0.1)
        np.testing.assert_allclose(models[name].variances, 0.5, atol=0.08)
        np.testing.assert_allclose(models[name].transitions, KNOWN[name].transitions, atol=0.04)


def test_a_pronunciation_that_is_not_listed_first_is_trained_too():
    transcripts, frames = sampled(300)
    words = [
        words_of(*t) if i % 2 else words_of(*["a/b"] * len(t)) for i, t in enumerate(transcripts)
    ]
    last = trained(TranscribedDataset(speech_of(words, frames)), training={"mixtures": [1] * 15})[
        -1
    ]
    for name in "ab":
        np.testing.assert_allclose(last.models[name].means, KNOWN[name].means, atol=0.2)


def test_tied_copies_share_their_mixture_and_self_loop(tiny):
    shape = {"states": 2, "chain": 2}
    hmm = trained(tiny_speech(tiny), model=shape, training={"mixtures": [1] * 3})[-1].models["AA"]
    loops = np.diag(hmm.transitions)
    np.testing.assert_array_equal(hmm.means[0], hmm.means[1])
    assert loops[0] == pytest.approx(loops[1])
    assert loops[1] != pytest.approx(loops[2])


def test_more_gaussians_than_frames_leave_valid_models_and_are_logged(tiny):
    last = trained(tiny_speech(tiny), training={"mixtures": [1, 1, 64, 64]})[-1]
    assert last.counts.starved_components > 0
    assert last.models.mixtures.weights.min() > 0
    assert (last.models.mixtures.variances >= last.models.variance_floor).all()
    assert np.isfinite(last.fit.log_likelihood)


def test_a_starved_state_keeps_its_values(tiny):
    models = load_models(tiny / "before.mmf")
    statistics = accumulate(models, tiny_speech(tiny))
    statistics.occupancy[0] = 0.1
    after, repairs = update(replace(models), statistics)
    assert repairs.starved_states == 1
    for found, expected in zip(after.mixtures, models.mixtures, strict=True):
        np.testing.assert_allclose(found[0], expected[0], rtol=1e-6)


def test_utterances_too_short_for_their_states_are_named_and_too_many_are_refused():
    transcripts, frames = sampled(5)
    words = [words_of(*t) for t in transcripts]
    data = TranscribedDataset(speech_of(words, [frames[0][:5], *frames[1:]]))
    assert trained(data, training={"mixtures": [1]})[0].fit.unaligned == ("u0",)
    with pytest.raises(InputError, match="fewer frames"):
        trained(data, model={"states": 12, "chain": 6})


def test_a_split_halves_the_heaviest_component_and_moves_the_means_apart():
    mixture = Mixtures(np.array([[0.2, 0.8]]), np.array([[[0.0], [10]]]), np.array([[[1.0], [4]]]))
    weights, means, variances = split_heaviest(mixture, 3, offset=0.2)
    np.testing.assert_allclose(weights, [[0.2, 0.4, 0.4]])
    np.testing.assert_allclose(means.ravel(), [0, 10.4, 9.6])
    np.testing.assert_allclose(variances.ravel(), [1, 4, 4])
