"""Gives each utterance its words and their phones."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

from hmmdiv.corpus.entry import Entry
from hmmdiv.corpus.findings import Findings, some_of
from hmmdiv.corpus.lexicon import Lexicon, load_lexicon
from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.notes import UnclearTranscript
from hmmdiv.corpus.numerals import language_code
from hmmdiv.corpus.phone_map import fold_words
from hmmdiv.corpus.phones import is_unspaced_ipa, spellings
from hmmdiv.corpus.salt_codes import is_salt_corpus
from hmmdiv.corpus.sources import CMUDICT
from hmmdiv.corpus.transcript import WORD_BOUNDARY, MissingWords, TranscriptReader, phone_words
from hmmdiv.settings.corpus import CorpusSettings
from hmmdiv.symbols import GARBAGE, NON_SPEECH

NO_SPEECH = "no intelligible speech"
UNCLEAR = "transcript that cannot be read"

# Fillers, special forms and shortened words, as against xxx and fragments.
_UNSPELT = re.compile(r"^&-|\w@|\w\(|\)\w")


def pronounce(
    entries: Sequence[Entry], settings: CorpusSettings, own_lexicon: Path | None, findings: Findings
) -> None:
    """Set each entry's words, or its fault. One kind of transcript serves the whole corpus."""
    has_phones = any(entry.phones for entry in entries)
    by_default = has_phones and not (settings.lexicon and any(entry.text for entry in entries))
    if settings.transcripts == "phones" or (settings.transcripts is None and by_default):
        _from_phones(entries, has_phones)
    else:
        sources: list[str | Path] = [*settings.lexicon] or [own_lexicon or CMUDICT]
        _from_words(entries, sources, settings.language, findings)


def _from_phones(entries: Sequence[Entry], has_phones: bool) -> None:
    said = [unicodedata.normalize("NFC", e.phones if has_phones else e.text) for e in entries]
    counts: Counter[str] = Counter()
    for phones in said:
        counts.update(phones.split())
    has_boundaries = counts.pop(WORD_BOUNDARY, 0) > 0
    spelt = spellings(counts)
    unspaced = set(filter(is_unspaced_ipa, counts))
    for entry, phones in zip(entries, said, strict=True):
        entry.words = phone_words(phones, entry.text if has_phones else "", spelt)
        if has_boundaries and len(entry.words) == 1 and not entry.words[0].text:
            # A lone word with no text would mean that the boundaries are unknown.
            ways = entry.words[0].pronunciations
            entry.words = [Word(ways[0], ways)]
        if unspaced and (found := unspaced.intersection(phones.split())):
            entry.fault = UNCLEAR, f'"{min(found)}" is several phones. Put spaces between them.'
        if not phones.strip():
            entry.fault = "no transcript", "there are no phones. Add them, or remove the utterance."


def _from_words(
    entries: Sequence[Entry],
    sources: Sequence[str | Path],
    language: str | None,
    findings: Findings,
) -> None:
    lexicon = load_lexicon(*(s if s == CMUDICT else findings.depend_on(s) for s in sources))
    if CMUDICT in sources:
        findings.notes.append("Pronunciations come from the CMU Pronouncing Dictionary.")
    salt = is_salt_corpus([entry.text for entry in entries])
    if salt:
        findings.notes.append("The transcripts were read by SALT's conventions.")
    reader = TranscriptReader(lexicon, language and language_code(language), salt=salt)
    for entry in entries:
        try:
            entry.words = reader.words(entry.text)
        except UnclearTranscript as error:
            entry.fault = UNCLEAR, str(error)
        except MissingWords as error:
            findings.missing_words.update(error.words)
            entry.fault = "words missing from the lexicon", str(error)
        if not entry.text.strip():
            entry.fault = "no transcript", "there is no text. Add it, or remove the utterance."
    _name_uncertain_words(entries, lexicon, findings)


def _name_uncertain_words(entries: Sequence[Entry], lexicon: Lexicon, findings: Findings) -> None:
    """Name the words that are used although the transcript leaves their phones open."""
    coded = {w.text: w.pronunciations for e in entries for w in e.words if w.text not in lexicon}
    if numerals := [text for text, ways in coded.items() if text[0].isdigit() and len(ways) > 1]:
        findings.warnings["numerals with several readings"].append(
            f"{some_of(numerals)}: each usual reading is allowed. Write out any that was said in "
            "another way."
        )
    if garbage := [t for t, ways in coded.items() if ways[0] == GARBAGE and _UNSPELT.search(t)]:
        findings.warnings["words with unknown phones"].append(
            f"{some_of(garbage)}: these are trained as garbage, and not scored. Add them to the "
            "lexicon as they are written here, to give them phones."
        )


def fold_entries(entries: Sequence[Entry], folding: Mapping[str, str]) -> None:
    """Apply the phone map, and fault the entries that then have nothing to train or score."""
    for entry in entries:
        if folding:
            entry.words = fold_words(entry.words, folding)
        if not entry.fault and not any(
            set(word.pronunciations[0].split()) - NON_SPEECH for word in entry.words
        ):
            entry.fault = NO_SPEECH, "the transcript has only noise or unintelligible speech."
