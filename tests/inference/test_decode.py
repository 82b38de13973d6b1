import numpy as np
import pytest
import textbook
from hypothesis import given
from hypothesis import strategies as st

from hmmdiv import Hmm, ModelSet, load_models
from hmmdiv.inference.chains import chains_of
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import Grammar, phone_loop
from hmmdiv.interchange.htk_features import read_features
from hmmdiv.kernels.networks import expand_network
from hmmdiv.kernels.trellis import MAX_CELLS, lay_out, traverse
from hmmdiv.model.model_set import Bigram


def test_the_decoder_finds_htks_best_paths(tiny):
    models = load_models(tiny / "after.mmf")
    free = np.full((7, 7), -5.0)
    free[:, -1], free[-1, -1] = 0, -np.inf
    expected = textbook.read_labels(tiny / "decoded.mlf")
    frames = [read_features(tiny / f"{name}.mfc") for name in expected]
    found = Decoder(models, Grammar(list(models), free)).decode(
        np.concatenate(frames), np.cumsum([0, *map(len, frames)])
    )
    for path, rows in zip(found, expected.values(), strict=True):
        assert path.names == [row[2] for row in rows]
        assert path.starts == [int(row[0]) // 100_000 for row in rows]
        assert path.score == pytest.approx(sum(float(row[3]) for row in rows), abs=0.02)


def random_models(rng, phones):
    def one(states):
        rows = rng.dirichlet(np.ones(states + 1), states + 1)
        rows[:, :states] *= np.triu(np.ones((states + 1, states)), -rng.integers(2))
        rows[-1, :states] = rng.dirichlet(np.ones(states))
        shape = (states, 2, 3)
        weights = rng.dirichlet([1, 1], states)
        return Hmm(
            rows[-1, :-1], rows[:-1, :-1], weights, 2 * rng.normal(size=shape), np.ones(shape)
        )

    names = [*(f"p{i}" for i in range(phones)), "sil"]
    bigram = Bigram(names, np.log(rng.dirichlet(np.ones(phones + 2), phones + 2)))
    return ModelSet.of({name: one(rng.integers(1, 5)) for name in names}), bigram


@given(st.sampled_from([1, 12, 13, 14, 40, 60]), st.integers(3, 40), st.integers(0, 999))
def test_the_loop_kernel_agrees_with_the_general_one(phones, count, seed):
    rng = np.random.default_rng(seed)
    models, bigram = random_models(rng, phones)
    grammar, names = phone_loop(bigram, 0.5, -0.5), list(models)
    frames = 2 * rng.standard_normal((count, 3), np.float32)
    (found,) = Decoder(models, grammar).decode(frames, np.array([0, count]))

    pool = len(models.mixtures.weights)
    graph, states, first_node, _ = expand_network(
        grammar.network(names), chains_of(models, names), pool
    )
    emissions = textbook.state_log_likelihoods(*models.mixtures.take(states), frames)
    general = traverse(lay_out(graph, emissions), emissions, True, True, MAX_CELLS)
    units = np.searchsorted(first_node, general.path, side="right") - 1
    assert found.score == pytest.approx(general.log_likelihood, abs=1e-3)
    heard = np.repeat(found.names, np.diff([*found.starts, count]))
    assert heard.tolist() == [grammar.units[unit] for unit in units]


def test_an_utterance_with_no_path_is_empty_and_its_neighbours_are_untouched(tiny):
    models = load_models(tiny / "after.mmf")
    bigram = Bigram(list(models), np.zeros((7, 7)))
    decoder, frames = Decoder(models, phone_loop(bigram, 1, -5)), read_features(tiny / "u1.mfc")
    (alone,) = decoder.decode(frames, np.array([0, len(frames)]))
    batch = np.concatenate([frames[:4], frames])
    empty, short, whole = decoder.decode(batch, np.array([0, 0, 4, len(batch)]))
    assert empty == short == ([], [], -np.inf)
    assert whole == alone


def test_frames_scored_once_are_searched_with_other_weights_as_if_decoded_with_them(tiny):
    models = load_models(tiny / "after.mmf")
    bigram = Bigram(list(models), np.log(np.random.default_rng(0).dirichlet(np.ones(7), 7)))
    frames = read_features(tiny / "u1.mfc")
    first_frame = np.array([0, 40, len(frames)])
    decoder = Decoder(models, phone_loop(bigram, 1, 0))
    scored, found = decoder.log_likelihoods(frames), []
    for grammar in (phone_loop(bigram, 0, 500), phone_loop(bigram, 20, -500)):
        searched = decoder.with_weights_of(grammar).search(scored, first_frame)
        decoded = Decoder(models, grammar).decode(frames, first_frame)
        assert [one[:2] for one in searched] == [one[:2] for one in decoded]
        found.append(searched[1].names)
    assert len(found[0]) > len(found[1])


def test_a_segments_score_is_that_of_its_best_path_through_the_one_model(tiny):
    models, frames = load_models(tiny / "after.mmf"), read_features(tiny / "u1.mfc")
    names, first_frame = list(models), np.array([0, 1, 9, 30, len(frames)])
    decoder = Decoder(models, Grammar(names, np.zeros((7, 7))))
    found = decoder.score_segments(frames, first_frame)
    pieces = np.split(frames, first_frame[1:-1])
    wanted = [[models[name].viterbi(piece)[0] for name in names] for piece in pieces[1:]]
    np.testing.assert_allclose(found[1:], wanted, rtol=1e-5)
    assert np.isneginf(found[0]).all()
