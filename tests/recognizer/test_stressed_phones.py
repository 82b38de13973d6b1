import numpy as np

from hmmdiv.inference.given import given_dataset
from hmmdiv.recognizer.pronouncer import Pronouncer


class Names(list):
    """All that a Pronouncer needs of models: their names and their lexicon."""

    @property
    def lexicon(self):
        return {}


MODELS = Names(["k", "a", "ˈa", "sil"])


def test_phones_and_lexicons_name_the_stressed_phones_that_models_have(tmp_path):
    (tmp_path / "lexicon.txt").write_text("kaka k ˈa k ˌa\n")
    pronouncer = Pronouncer(MODELS, [tmp_path / "lexicon.txt"])
    assert pronouncer.words("kaka", phones=False)[0].pronunciations == ["k ˈa k a"]
    assert pronouncer.words("k ˈa k ˌa", phones=True)[0].pronunciations == ["k ˈa k a"]


def test_transcripts_of_arrays_name_them_too():
    dataset = given_dataset([np.zeros((20, 39), np.float32)], ["k ˈa k ˌa"], models=MODELS)
    assert dataset.utterances[0].words[0].pronunciations == ["k ˈa k a"]
