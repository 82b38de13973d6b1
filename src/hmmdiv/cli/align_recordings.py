"""TextGrids for new recordings with known transcripts."""

import os
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby
from pathlib import Path

from hmmdiv.cli.new_recordings import audio_files, hear, listening_models, report_faults
from hmmdiv.corpus.lexicon import Lexicon, load_lexicon
from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.phones import ARPABET_VOWELS, spellings
from hmmdiv.corpus.readers.folder import TEXT_SUFFIXES
from hmmdiv.corpus.transcript import WORD_BOUNDARY, MissingWords, phone_words, transcript_words
from hmmdiv.errors import InputError
from hmmdiv.features.framing import Framing
from hmmdiv.files.text import read_text
from hmmdiv.inference.align import Aligner, Segment
from hmmdiv.interchange.textgrid import Interval, write_textgrid
from hmmdiv.model.model_set import ModelSet
from hmmdiv.symbols import GARBAGE, PAUSE, SILENCE


def align_recordings(
    model_file: Path,
    audio: Sequence[Path],
    folder: Path,
    *,
    text: str | None,
    phones: bool,
    lexicons: Sequence[Path],
    channel: int | None,
    overwrite: bool,
) -> None:
    """Write a TextGrid in `folder` for each recording, under the same subfolders."""
    models, files = listening_models(model_file), audio_files(audio)
    if text is not None and len(files) > 1:
        raise InputError("--text is for one recording. Put a .lab or .txt file beside each one.")
    assert models.features is not None
    targets = _targets(files, folder, overwrite)
    aligner, pronouncer = Aligner(models), _Pronouncer(models, lexicons)
    faults: list[str] = []
    for path, seconds, frames in hear(models, files, channel, faults):
        try:
            transcript = _transcript_of(path) if text is None else text
            words = pronouncer.words(transcript, phones=phones)
            if (alignment := aligner.align(frames, words)) is None:
                raise InputError(
                    "it is too short for its transcript. Check that they belong together."
                )
        except InputError as error:
            faults.append(f"{path}: {error}")
            continue
        tiers = _tiers(alignment.segments, words, models.features.sample_rate)
        write_textgrid(targets[path], tiers, seconds)
    print(f"Aligned {len(files) - len(faults)} of {len(files)} recordings into {folder}.")
    report_faults(faults, len(files))


def _targets(files: Sequence[Path], folder: Path, overwrite: bool) -> dict[Path, Path]:
    whole = {path: Path(os.path.normpath(path.absolute())) for path in files}
    root = os.path.commonpath([path.parent for path in whole.values()])
    owners: dict[Path, Path] = {}
    for path in files:
        target = folder / whole[path].relative_to(root).with_suffix(".TextGrid")
        if target in owners:
            raise InputError(f"{owners[target]} and {path} would both be {target}. Rename one.")
        if target.exists() and not overwrite:
            raise InputError(f"{target} exists. Choose another --output, or add --overwrite.")
        owners[target] = path
    return {path: target for target, path in owners.items()}


def _transcript_of(path: Path) -> str:
    for suffix in TEXT_SUFFIXES:
        for beside in (path.with_suffix(f".{suffix}"), path.with_suffix(f".{suffix.upper()}")):
            if beside.is_file():
                return read_text(beside)
    raise InputError(
        f"it has no transcript. Write one in {path.stem}.txt beside it, or give --text."
    )


class _Pronouncer:
    """Spells transcripts in the phones that the models have."""

    def __init__(self, models: ModelSet, lexicons: Sequence[Path]) -> None:
        self._own: Lexicon = {**models.lexicon, **(load_lexicon(*lexicons) if lexicons else {})}
        self._english = any(name.upper() in ARPABET_VOWELS.split() for name in models)
        folded = Counter(name.casefold() for name in models)
        self._names = {name.casefold(): name for name in models if folded[name.casefold()] == 1}
        self._names |= {GARBAGE: SILENCE} | {name: name for name in models}

    def words(self, transcript: str, *, phones: bool) -> list[Word]:
        words = self._phones(transcript) if phones else self._words(transcript)
        if not words:
            raise InputError("its transcript is empty. Write what is said.")
        return [self._with_models(word) for word in words]

    def _phones(self, transcript: str) -> list[Word]:
        said = unicodedata.normalize("NFC", transcript)
        symbols = Counter(symbol for symbol in said.split() if symbol != WORD_BOUNDARY)
        return phone_words(said, "", spellings(symbols))

    def _words(self, transcript: str) -> list[Word]:
        try:
            return transcript_words(transcript, self._own)
        except MissingWords:
            if not self._english:
                raise
            return transcript_words(transcript, self._with_cmudict)

    @cached_property
    def _with_cmudict(self) -> Lexicon:
        return {**load_lexicon(), **self._own}

    def _with_models(self, word: Word) -> Word:
        usable, lacking = [], []
        for pronunciation in word.pronunciations:
            said = pronunciation.split()
            names = [self._names.get(p) or self._names.get(p.casefold(), "") for p in said]
            lacking += [phone for phone, name in zip(said, names, strict=True) if not name]
            if all(names):
                usable.append(" ".join(names))
        if not usable:
            place = f', in "{word.text}"' if word.text else ""
            raise InputError(
                f'the models have no phone "{lacking[0]}"{place}. Use their phones, in the '
                "transcript or in a --lexicon."
            )
        return Word(word.text, usable)


def _tiers(
    segments: Sequence[Segment], words: Sequence[Word], sample_rate: int
) -> dict[str, list[Interval]]:
    window, shift = Framing.at(sample_rate)

    def interval(first: Segment, last: Segment, label: str) -> Interval:
        # A boundary lies halfway between the centres of the frames on either side.
        start, end = (
            round((t * shift + (window - shift) / 2) / sample_rate, 5)
            for t in (first.start, last.end)
        )
        return start, end, label

    spoken = [(word, list(run)) for word, run in groupby(segments, lambda segment: segment.word)]
    return {
        "words": [
            interval(run[0], run[-1], words[word].text or " ".join(s.name for s in run))
            for word, run in spoken
            if word is not None
        ],
        "phones": [interval(s, s, s.name) for s in segments if s.name not in (SILENCE, PAUSE)],
    }
