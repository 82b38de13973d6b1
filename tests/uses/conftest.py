from dataclasses import replace

import numpy as np
import pytest

from hmmdiv import Hmm, ModelSet

# Along one feature, P is near B, and all else is far apart.
PLACES = {"P": 0.0, "B": 0.7, "S": 6.0, "T": 10.0, "AE": -5.0, "IY": -10.0, "UW": 15.0, "sil": 25.0}
LEXICON = {
    "pat": ["P AE T"],
    "bat": ["B AE T"],
    "sue": ["S UW"],
    "sea": ["S IY"],
    "see": ["S IY"],
    "tea": ["T IY"],
    "to": ["T UW", "T IY"],
    "word": ["UW T"],
}


@pytest.fixture(scope="session")
def models():
    """Two-state phones, with a lexicon."""
    chain = [1, 0], [[0.6, 0.4], [0, 0.6]]
    phones = {
        name: Hmm(*chain, np.ones((2, 1)), [[[place, 0]], [[place, 1]]], np.ones((2, 1, 2)))
        for name, place in PLACES.items()
    }
    return replace(ModelSet.of(phones), lexicon=LEXICON)
