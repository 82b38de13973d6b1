"""Compile the study's kernels once, so that the jobs after this one only load them."""

import platform
import sys
from dataclasses import replace

from hmmdiv.kernels import cache
from hmmdiv.study.digest import code_digest


def run() -> None:
    """Leaves a mark in the cache, which spares later studies on this host even the imports."""
    mark = cache.entry_name("compiled", code_digest("compile_kernels"), platform.node())
    if cache.read(mark) is not None:
        return
    _use_every_kernel()
    if not cache.write(mark, b""):
        print(
            "No cache folder is writable, so each job compiles any kernel that is not there. "
            "If that is slow, set NUMBA_CACHE_DIR to a folder of your own.",
            file=sys.stderr,
        )


def _use_every_kernel() -> None:
    """Compute the features of a little noise, train on it, recognise it and score it."""
    import numpy as np

    from hmmdiv.corpus.manifest import Utterance, Word
    from hmmdiv.diagnostics.held_out_separability import segment_posteriors
    from hmmdiv.features.cepstra import mfcc
    from hmmdiv.inference.dataset import Dataset, FramesInMemory
    from hmmdiv.inference.decode import Decoder
    from hmmdiv.inference.loop import phone_loop
    from hmmdiv.inference.posteriors import TranscribedDataset
    from hmmdiv.inference.scoring import Scorer
    from hmmdiv.settings.recipe import RecipeSections
    from hmmdiv.training.accumulate import accumulate
    from hmmdiv.training.flat_start import flat_start

    frames = mfcc(np.random.default_rng(0).uniform(-0.5, 0.5, 4000).astype(np.float32), 16000)
    utterance = Utterance("noise", "", "", "train", "", 0.25, [Word("a", ["a"])])
    dataset = Dataset([utterance], FramesInMemory({utterance.name: frames}))
    data = TranscribedDataset(dataset)
    models = flat_start(data, RecipeSections())
    accumulate(models, data)
    assert models.bigram is not None
    decoder, first_frame = (
        Decoder(models, phone_loop(models.bigram, 1, 0)),
        dataset.batches[0].first_frame,
    )
    decoder.decode(frames, first_frame)
    decoder.search(decoder.log_likelihoods(frames), first_frame)
    segment_posteriors(models, dataset)
    Scorer([replace(utterance, words=[Word("a", ["a", "b"])])], {}).score([["b"]])
