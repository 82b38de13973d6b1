import numpy as np
import soundfile
import voices

import hmmdiv
from hmmdiv.recognizer.recordings import WHOLE, Recording, with_recognizers


def adapted_features(paths, speaker_folders):
    recognizer = hmmdiv.Recognizer(voices.with_everything()[-1].models)
    recordings = [Recording.open(path, None, [WHOLE]) for path in paths]
    return [
        own.features(*recording.read(WHOLE))
        for recording, own in with_recognizers(recognizer, recordings, speaker_folders)
    ]


def test_another_speaker_in_the_folder_changes_nothing(takes, tmp_path):
    paths = {name: [tmp_path / f"{name}{n}.wav" for n in range(4)] for name in takes}
    for name, own in takes.items():
        for path, take in zip(paths[name], own, strict=True):
            soundfile.write(path, *take.audio)
    both = paths["child"] + paths["man"]
    apart = adapted_features(paths["child"], False)[0]
    np.testing.assert_array_equal(adapted_features(both, False)[0], apart)
    # The controls: the man would matter if he were taken for her, and her own recordings do.
    assert np.abs(adapted_features(both, True)[0] - apart).max() > 0.1
    assert np.abs(adapted_features(both[:1], False)[0] - apart).max() > 0.1
