"""Slow, plain versions of the numerics, which share no code with the package."""

import re
from itertools import product

import numpy as np
from scipy.special import logsumexp
from scipy.stats import norm

from hmmdiv.corpus.manifest import Utterance, Word
from hmmdiv.inference.dataset import Dataset, FramesInMemory


def state_log_likelihoods(weights, means, variances, frames):
    densities = norm.logpdf(frames[:, None, None], means, np.sqrt(variances)).sum(axis=3)
    return logsumexp(densities, b=weights, axis=2)


def every_path(start, transitions, exits, emissions):
    """Each sequence of states, and its log-likelihood together with the frames."""
    frames, states = emissions.shape
    paths = np.array(list(product(range(states), repeat=frames)))
    with np.errstate(divide="ignore"):
        scores = np.log(start[paths[:, 0]]) + np.log(exits[paths[:, -1]])
        scores += np.log(transitions[paths[:, :-1], paths[:, 1:]]).sum(axis=1)
    return paths, scores + emissions[np.arange(frames), paths].sum(axis=1)


def forward_backward(graph, emissions):
    """The log-likelihood, node posteriors and arc counts of a kernel graph, unpruned in float64."""
    nodes, frames = len(graph.columns), len(emissions)
    emitted = np.zeros((frames + 2, nodes + 2))
    emitted[1:-1, :nodes] = emissions[:, graph.columns]
    alpha, beta = np.full((2, frames + 2, nodes + 2), -np.inf)
    alpha[0, -1] = beta[-1, nodes] = 0
    _, sources, targets, weights = graph
    for t in range(frames + 1):
        np.logaddexp.at(
            alpha[t + 1], targets, alpha[t, sources] + weights + emitted[t + 1, targets]
        )
    for t in range(frames, -1, -1):
        np.logaddexp.at(beta[t], sources, weights + (emitted[t + 1] + beta[t + 1])[targets])
    total = alpha[-1, nodes]
    if total == -np.inf:
        return total, None, None
    taken = alpha[:-1, sources] + weights + (emitted + beta)[1:, targets]
    return total, np.exp(alpha + beta - total)[1:-1, :nodes], np.exp(taken - total).sum(axis=0)


def read_labels(path):
    """An HTK master label file, as each utterance's rows of fields."""
    blocks = re.findall(r'^"\*/(\w+)\.\w+"\n(.*?)^\.$', path.read_text(), re.M | re.S)
    return {name: [line.split() for line in body.splitlines()] for name, body in blocks}


def words_of(*pronunciations):
    return [Word(f"w{i}", said.split("/")) for i, said in enumerate(pronunciations)]


def speech_of(transcripts, frames, threads=1):
    """Speech from each utterance's words and frames."""
    names = [f"u{i}" for i in range(len(frames))]
    utterances = [
        Utterance(name, "speaker", "group", "train", "", len(rows) / 100, words)
        for name, words, rows in zip(names, transcripts, frames, strict=True)
    ]
    return Dataset(utterances, FramesInMemory(dict(zip(names, frames, strict=True))), threads)
