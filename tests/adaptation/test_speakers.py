from dataclasses import replace

import numpy as np
import pytest
import voices
from voices import all_frames

from hmmdiv.adaptation.speakers import Adapter, adapted
from hmmdiv.adaptation.transforms import by_speaker, spliced
from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.model.model_set import FrontEnd
from hmmdiv.model.storage import read_models, save_models


def test_plain_models_take_the_stored_features():
    speech = voices.speech("test")
    assert adapted(voices.plain_models(), speech) is speech


def test_each_speaker_is_normalised_after_warping():
    heard = adapted(voices.with_everything()[0].models, voices.speech("test"))
    for own in by_speaker(heard).values():
        np.testing.assert_allclose(all_frames(own).mean(axis=0), 0, atol=1e-4)
        np.testing.assert_allclose(all_frames(own).std(axis=0), 1, atol=1e-4)


def test_projected_frames_are_the_spliced_statics_of_normalised_ones():
    speech, (early, _, late, *_) = voices.speech("test"), voices.with_everything()
    name = [speech.utterances[0].name]
    statics = np.pad(adapted(early.models, speech).source.read(name), ((2, 2), (0, 0)), "edge")
    joined = np.hstack([statics[shift : len(statics) - 4 + shift, :13] for shift in range(5)])
    expected = joined @ late.models.front_end.projection
    np.testing.assert_allclose(adapted(late.models, speech).source.read(name), expected, atol=1e-3)
    assert spliced(statics[:0], 2).shape == (0, 65)


def test_adaptation_reads_no_transcript_and_no_other_speaker():
    models, speech = voices.with_everything()[-1].models, voices.speech("test")
    unknown = [replace(u, words=None) for u in speech.utterances if u.group == "young"]
    alone = all_frames(adapted(models, Dataset(unknown, speech.source)))
    np.testing.assert_array_equal(alone, all_frames(adapted(models, speech))[: len(alone)])


def test_unsupervised_fmllr_takes_back_most_of_a_distortion():
    plain, speech = voices.plain_models(), voices.speech("train")
    models = replace(plain, front_end=FrontEnd(target=plain, first_pass=plain.mixtures))
    one = [replace(u, speaker="one", group="") for u in speech.utterances]
    clean, rng = all_frames(speech), np.random.default_rng(0)
    gain, shift = rng.uniform(0.75, 1.25, 39), 0.3 * clean.std(axis=0) * rng.normal(size=39)
    frames = {name: gain * own + shift for name, own in voices.recorded()[1].items()}
    distorted = Dataset(one, FramesInMemory(frames))
    wanted = all_frames(adapted(models, Dataset(one, speech.source)))
    before = np.mean((all_frames(distorted) - clean) ** 2 / clean.var(axis=0))
    after = np.mean((all_frames(adapted(models, distorted)) - wanted) ** 2 / clean.var(axis=0))
    assert after < before / 10


def test_a_stored_model_carries_its_whole_front_end(tmp_path):
    models, speech = voices.with_everything()[-1].models, voices.speech("test")
    save_models(models, path := tmp_path / "models.npz")
    again = read_models(path)
    np.testing.assert_array_equal(*(all_frames(adapted(m, speech)) for m in (models, again)))
    assert b"speaker" not in path.read_bytes()


def test_an_adapter_follows_models_in_any_order():
    speech, steps = voices.speech("test"), voices.with_everything()
    adapter = Adapter(speech)
    for models in (steps[index].models for index in (4, 0, 3, 2, 6)):
        adapter.warps_for(steps[0].models)
        followed, fresh = adapter.adapted_to(models), adapted(models, speech)
        np.testing.assert_array_equal(all_frames(followed), all_frames(fresh))


@pytest.mark.parametrize("length", [1, 4, 200])
@pytest.mark.parametrize("level", [0, 1])
def test_brief_or_silent_speakers_get_finite_frames(length, level):
    utterance, frames = voices.recorded()[0][0], voices.recorded()[1]
    source = FramesInMemory({utterance.name: level * frames[utterance.name][:length]})
    heard = all_frames(adapted(voices.with_everything()[-1].models, Dataset([utterance], source)))
    assert heard.shape == (length, 20)
    assert np.isfinite(heard).all()


def test_only_models_with_the_same_normalisation_and_projection_share_a_space():
    normalised, _, projected, adapting, *_ = (step.models for step in voices.with_everything())
    other = projected.front_end._replace(projection=projected.front_end.projection[:, ::-1])
    assert projected.shares_space_with(adapting)
    assert not projected.shares_space_with(replace(projected, front_end=other))
    assert not normalised.shares_space_with(voices.plain_models())
