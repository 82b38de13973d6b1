"""Recognition with the bigram and weights that a model set carries."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from hmmdiv.corpus.manifest import Utterance
from hmmdiv.inference.bigram import chosen_bigram
from hmmdiv.inference.decode import Decoder
from hmmdiv.inference.loop import phone_loop
from hmmdiv.model.model_set import ModelSet, SearchWeights
from hmmdiv.settings.recipe import RecognitionSettings


def search_setter(
    models: ModelSet, settings: RecognitionSettings, training: Iterable[Utterance]
) -> Callable[[ModelSet], ModelSet]:
    """Returns a function that gives any models of this series the settings' bigram and weights.

    `training`, the training utterances of all groups, is read only for a shared bigram.
    """
    weights = SearchWeights(*settings.weights)
    return partial(replace, bigram=chosen_bigram(models, settings, training), search=weights)


def decoder_of(models: ModelSet, weights: SearchWeights | None = None) -> Decoder:
    """Returns the decoder of the models' phone loop, with their own weights or the given ones."""
    weights = weights or models.search
    assert models.bigram is not None and weights is not None
    return Decoder(models, phone_loop(models.bigram, *weights))
