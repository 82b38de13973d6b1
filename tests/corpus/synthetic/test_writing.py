import numpy as np
import pytest
import scipy.linalg
import scipy.signal
import soundfile

from hmmdiv.corpus.synthetic import write_corpus
from hmmdiv.corpus.synthetic.articulation import articulate
from hmmdiv.corpus.synthetic.phones import PHONES
from hmmdiv.corpus.synthetic.synthesis import RATE, synthesise
from hmmdiv.corpus.synthetic.voice import Voice, make_voice
from hmmdiv.files.tsv import read_rows


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.wav")}


@pytest.mark.parametrize(("speakers", "tested"), [(2, 1), (8, 2)])
def test_the_table_lists_real_recordings_of_words_in_the_lexicon(tmp_path, speakers, tested):
    table = write_corpus(tmp_path, seed=0, ages=[5, 19], speakers=speakers, utterances=2)
    rows = list(read_rows(table))
    entries = map(str.split, (table.parent / "lexicon.txt").read_text().splitlines())
    lexicon = {word: phones for word, *phones in entries}
    assert {phone for phones in lexicon.values() for phone in phones} == set(PHONES)
    assert len({row["audio"] for row in rows}) == 2 * speakers * 2
    for age in ("5", "19"):
        test = {row["speaker"] for row in rows if (row["age"], row["split"]) == (age, "test")}
        assert len(test) == tested
    for row in rows:
        samples, rate = soundfile.read(table.parent / row["audio"])
        assert rate == 16000 and 1.5 < len(samples) / rate < 5 and 0.2 < np.abs(samples).max() < 1
        assert samples[:1000].std() < samples.std() / 4, "it starts with silence"
        assert set(row["text"].split()) <= set(lexicon)


def test_a_recording_depends_on_the_seed_but_not_on_the_size_of_the_corpus(tmp_path):
    write_corpus(tmp_path / "small", seed=1, ages=[9], speakers=2, utterances=1)
    write_corpus(tmp_path / "large", seed=1, ages=[5, 9], speakers=3, utterances=2)
    write_corpus(tmp_path / "other", seed=2, ages=[9], speakers=2, utterances=1)
    small = contents(tmp_path / "small")
    assert len(small) == 2 and small.items() <= contents(tmp_path / "large").items()
    assert not small.items() & contents(tmp_path / "other").items()


def test_formants_pitch_and_variability_fall_with_age():
    rng = np.random.default_rng(0)
    means = []
    for age in (5, 9, 13, 19):
        voices = [make_voice(age, female=n % 2 == 0, rng=rng) for n in range(40)]
        means.append(np.mean([(v.scale, v.pitch, v.variability) for v in voices], axis=0))
    assert (np.diff(means, axis=0) < 0).all()


@pytest.mark.parametrize("scale", [1.0, 1.35])
def test_a_vowel_has_its_speakers_pitch_and_scaled_formants(scale):
    rng = np.random.default_rng(0)
    voice = Voice(scale, pitch=110, slowness=3, variability=0, accent={"EH": [1, 1, 1]}, noise=0)
    tracks = articulate([["EH"]], voice, rng)
    samples = synthesise(tracks, voice, rng).astype(float)
    middle = samples[len(samples) // 2 - 600 :][:1200]
    middle = np.diff(middle) * np.hamming(1199)
    correlation = scipy.signal.correlate(middle, middle)[1198:]
    pitch = RATE / (50 + np.argmax(correlation[50:300]))
    assert pitch == pytest.approx(tracks.pitch[len(tracks.pitch) // 2], rel=0.03)

    predictor = scipy.linalg.solve_toeplitz(correlation[:18], correlation[1:19])
    resonances = np.angle(np.roots([1, *-predictor])) * RATE / (2 * np.pi)
    for formant in scale * np.array([530, 1840, 2480]):
        assert np.abs(resonances / formant - 1).min() < 0.05
