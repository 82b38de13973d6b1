from dataclasses import replace

import numpy as np
import pytest
import voices

from hmmdiv.inference.dataset import Dataset, FramesInMemory
from hmmdiv.inference.posteriors import TranscribedDataset
from hmmdiv.settings.recipe import TrainingSettings
from hmmdiv.training import mmi
from hmmdiv.training.schedule import train


def objectives(boost, count):
    settings = TrainingSettings(mixtures=[1] * 4 + [2] * 3, mmi_iterations=count, mmi_boost=boost)
    data = TranscribedDataset(voices.speech("train"))
    steps = train(voices.plain_models(), data, settings, range(7, settings.iterations + 1))
    return [step.objective.per_frame for step in steps]


@pytest.mark.parametrize("boost", [0, 0.5])
def test_the_objective_rises_at_every_iteration(boost):
    assert (np.diff(objectives(boost, 5)) > 0).all()


def test_a_step_that_would_lower_the_objective_is_shortened(monkeypatch):
    whole = mmi._update

    def overshooting(models, found, d_scale):
        updated, repairs = whole(models, found, 1)
        old = models.mixtures
        means = old.means + 32 / d_scale * (updated.mixtures.means - old.means)
        return replace(models, mixtures=old._replace(means=means)), repairs

    monkeypatch.setattr(mmi, "_update", overshooting)
    assert (np.diff(objectives(0, 2)) > 0).all()


@pytest.mark.parametrize("part", ["means", "variances"])
def test_the_statistics_are_the_objectives_gradient(part):
    models, settings = voices.plain_models(), TrainingSettings(mmi_boost=0, mmi_scale=0.1)
    data = TranscribedDataset(voices.speech("train", "young"))
    found, (_, means, variances) = mmi.accumulate_mmi(models, data, settings), models.mixtures
    count = found.occupancy[..., None]
    spread = found.squares - 2 * means * found.sums + count * means**2
    gradient = {
        "means": (found.sums - count * means) / variances,
        "variances": (spread / variances - count) / (2 * variances),
    }[part]
    step = 0.002 * np.sign(gradient) * (np.sqrt(variances) if part == "means" else variances)

    def objective(moved):
        mixtures = models.mixtures._replace(**{part: getattr(models.mixtures, part) + moved})
        return mmi.accumulate_mmi(replace(models, mixtures=mixtures), data, settings).objective

    rise = (objective(step).log_likelihood - objective(-step).log_likelihood) / 2
    assert rise == pytest.approx(0.1 * np.sum(gradient * step), rel=0.02)


def test_an_utterance_too_short_for_its_transcript_adds_nothing():
    models, speech = voices.plain_models(), voices.speech("train", "old")
    frames, short = voices.recorded()[1], replace(speech.utterances[0], name="short")
    source = FramesInMemory(frames | {"short": frames[speech.utterances[0].name][:20]})
    without, within = (
        mmi.accumulate_mmi(models, TranscribedDataset(Dataset(each, source)), TrainingSettings())
        for each in (speech.utterances, [*speech.utterances, short])
    )
    assert within.objective.unaligned == ("short",)
    np.testing.assert_allclose(within.sums, without.sums, atol=1e-2)
