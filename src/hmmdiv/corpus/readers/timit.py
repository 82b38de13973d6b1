"""TIMIT: TRAIN and TEST, a folder a dialect and a speaker, and DOC/SPKRINFO.TXT."""

import re
from datetime import date
from pathlib import Path

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, counted
from hmmdiv.corpus.readers import Corpus, Request
from hmmdiv.corpus.walk import walk
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_lines
from hmmdiv.symbols import SILENCE

CREDIT = "The TIMIT Acoustic-Phonetic Continuous Speech Corpus (LDC93S1), by Garofolo and others."

# Lee and Hon's 39 classes. One of them is silence with the closures, which is never scored.
SCORING_MAP = {
    **{"ao": "aa", "ax": "ah", "ax-h": "ah", "axr": "er", "hv": "hh", "ix": "ih", "el": "l"},
    **{"em": "m", "en": "n", "nx": "n", "eng": "ng", "zh": "sh", "ux": "uw"},
    **dict.fromkeys(("bcl", "dcl", "gcl", "pcl", "tcl", "kcl", "epi", "q"), ""),
}
_SILENCES = {"h#": SILENCE, "pau": SILENCE}
_SPLIT_FOLDER = re.compile(r"(?:^|/)(TRAIN|TEST)/([^/]+)/([^/]+)$")
# The free sample that comes with NLTK has folders such as dr1-fvmh0, and no TRAIN or TEST.
_UNSPLIT_FOLDER = re.compile(r"(?:^|/)()(DR\d)[-/]([FM]\w+)$")
_TIMED = re.compile(r"\d+\s+\d+\s+(.+)")
_DATE = re.compile(r"(\d\d?)/(\d\d?)/(\d\d)")


def read(request: Request) -> Corpus:
    """Every sentence but SA1 and SA2, which all speakers say and which would bias the phones."""
    findings, root = request.findings, request.path.resolve()
    folders = [*walk(request.path, findings)]
    ages: dict[str, tuple[str, str]] = {}
    for parts, files in folders:
        for name in files:
            if name.upper() == "SPKRINFO.TXT":
                ages = _ages(findings.depend_on(request.path.joinpath(*parts, name)))
    entries, dialect_sentences = [], 0
    for parts, files in folders:
        below = "/".join(parts).upper()
        if not (match := _SPLIT_FOLDER.search(below) or _UNSPLIT_FOLDER.search(below)):
            continue
        split, dialect, speaker = match.groups()
        names = {name.upper(): name for name in files}
        age, age_place = ages.get(speaker[1:], ("", ""))
        for stem in sorted({n[:-4] for n in names if re.fullmatch(r"\w+\.(WAV|PHN)", n)}):
            if stem.startswith("SA"):
                dialect_sentences += 1
                continue
            wav, phn, txt = (names.get(n := stem + end, n) for end in (".WAV", ".PHN", ".TXT"))
            folder = request.path.joinpath(*parts)
            columns = {"split": split, "dialect": dialect, "sex": speaker[0], "age": age}
            audio = str(root.joinpath(*parts, wav))
            entry = Entry(f"{speaker}_{stem}", speaker, audio, str(folder / phn), columns=columns)
            entry.places["age"] = age_place or entry.place
            try:
                if request.settings.lexicon or request.settings.transcripts == "words":
                    entry.text = " ".join(_labels(folder / txt, findings))
                entry.phones = " ".join(
                    _SILENCES.get(p, p) for p in _labels(folder / phn, findings)
                )
            except InputError as error:
                entry.fault = "unreadable transcript", str(error)
            entries.append(entry)
    if not entries:
        raise InputError(
            f"corpus.path: {request.path} has no files such as TRAIN/DR1/FCJF0/SI648.PHN or "
            "dr1-fcjf0/si648.phn. Name the folder of TIMIT that holds TRAIN, TEST and DOC."
        )
    if dialect_sentences:
        findings.notes.append(f"Left out {counted(dialect_sentences, 'SA sentence')}, as is usual.")
    by_words = any(entry.text for entry in entries) and request.settings.transcripts != "phones"
    return Corpus(entries, scoring_map={} if by_words else SCORING_MAP, credit=CREDIT)


def _labels(path: Path, findings: Findings) -> list[str]:
    """What follows the two sample numbers on each line. Training finds the times again."""
    labels = []
    for number, line in read_lines(findings.depend_on(path)):
        if not (match := _TIMED.fullmatch(line)):
            raise InputError(
                f"line {number} of {path} is not a start, an end and a label. Mend it."
            )
        labels.append(match[1])
    return labels


def _ages(path: Path) -> dict[str, tuple[str, str]]:
    """Each speaker's years;months when recorded, and its line, by id without the letter of sex."""
    ages = {}
    for number, line in read_lines(path):
        fields = line.split()
        if not line.startswith(";") and len(fields) > 5:
            recorded, born = _date(fields[4]), _date(fields[5])
            age = ""
            if recorded and born:
                months = 12 * (recorded.year - born.year) + recorded.month - born.month
                age = "{};{:02}".format(*divmod(months - (recorded.day < born.day), 12))
            ages[fields[0].upper()] = age, f"{path}, line {number}"
    return ages


def _date(text: str) -> date | None:
    """Month, day and a year that is in the 1900s, whatever strptime would make of it."""
    if not (match := _DATE.fullmatch(text)):
        return None
    month, day, year = map(int, match.groups())
    try:
        return date(1900 + year, month, day)
    except ValueError:
        return None
