"""The synthetic corpus on disk, in the `table` format."""

import wave
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from hmmdiv.corpus.synthetic.articulation import articulate
from hmmdiv.corpus.synthetic.language import Lexicon, make_lexicon, make_sentence
from hmmdiv.corpus.synthetic.synthesis import RATE, synthesise
from hmmdiv.corpus.synthetic.voice import make_voice
from hmmdiv.files.tsv import write_rows
from hmmdiv.files.whole import write_text, written_whole

COLUMNS = ("audio", "speaker", "age", "split", "text", "vocal_tract_scale")


def write_corpus(
    folder: Path, *, seed: int, ages: Sequence[int], speakers: int, utterances: int
) -> Path:
    """Write `speakers` of each age saying `utterances` each, and return the corpus's table.

    `lexicon.txt` lies beside the table. A quarter of each age's speakers, at least one, are for
    testing. A recording depends only on the seed, the age, and its speaker's number and its own.
    """
    table = folder / "corpus.tsv"
    lexicon = make_lexicon(np.random.default_rng(seed))
    entries = (f"{word} {' '.join(lexicon[word])}\n" for word in sorted(lexicon))
    write_text(folder / "lexicon.txt", "".join(entries))
    rows: list[Sequence[object]] = []
    for age in dict.fromkeys(ages):
        for number in range(1, speakers + 1):
            split = "test" if number <= max(speakers // 4, 1) else "train"
            rows += _record_speaker(folder, lexicon, seed, age, number, split, utterances)
    write_rows(table, COLUMNS, rows)
    return table


def _record_speaker(
    folder: Path, lexicon: Lexicon, seed: int, age: int, number: int, split: str, utterances: int
) -> Iterator[Sequence[object]]:
    rng = np.random.default_rng([seed, age, number])
    voice = make_voice(age, female=number % 2 == 0, rng=rng)
    speaker = f"age{age:02}-{number:02}"
    for take in range(1, utterances + 1):
        sentence = make_sentence(lexicon, rng)
        tracks = articulate([lexicon[word] for word in sentence], voice, rng)
        audio = f"audio/{speaker}/{speaker}-{take:03}.wav"
        with written_whole(folder / audio) as partial, wave.open(str(partial), "wb") as recording:
            recording.setparams((1, 2, RATE, 0, "NONE", ""))
            recording.writeframes(synthesise(tracks, voice, rng).tobytes())
        yield audio, speaker, age, split, " ".join(sentence), voice.scale
