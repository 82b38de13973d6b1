"""The columns that `breakdown` names: whether the corpus has them, and if they may be shown."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import PurePath

from hmmdiv.corpus.manifest import Utterance
from hmmdiv.errors import InputError
from hmmdiv.files.table import column_key

# As R, pandas, SPSS, Excel and databases write a missing value.
_MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "<na>", "null", "#null!", ".", "-", "?"})
_PRIVATE_COLUMNS = frozenset(
    {
        *("speaker", "utterance", "audio", "recording", "path", "file", "filename", "text"),
        *("transcript", "transcription", "phones", "word", "words", "sentence", "prompt"),
    }
)
_PATH = re.compile(r"^(?:[/~]|\.\.?/|[a-z]:/)|\\|\S/\S+/\S+/|\w\.[a-z][a-z0-9]{2,7}$")
_LONGEST_LABEL = 60
# Speaker 6 is no reason to withhold grade 6.
_SHORTEST_ID = 3


def require_columns(asked: Iterable[str], known: Collection[str]) -> list[str]:
    """Returns the columns of `breakdown` as attributes.tsv spells them. Refuses unknown ones."""
    for name in asked:
        if column_key(name) not in known:
            raise InputError(
                f'breakdown: the corpus has no column "{name}". It has {", ".join(sorted(known))}. '
                "Choose one of these, or add a table with the column as corpus.speakers."
            )
    return list(dict.fromkeys(map(column_key, asked)))


def one_spelling(cells: Sequence[str]) -> list[str]:
    """Returns each cell in the commonest spelling of its value, or "" if it is missing.

    Case, spacing and the .0 that a spreadsheet adds to a whole number make no new value.
    """
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    keys = {}
    for cell, count in sorted(Counter(cells).items()):
        text = " ".join(unicodedata.normalize("NFC", cell).split())
        text = re.sub(r"^(-?\d+)\.0+$", r"\1", text)
        keys[cell] = key = text.casefold()
        spellings[key][text] += count
    labels = {key: counts.most_common(1)[0][0] for key, counts in spellings.items()}
    missing = _MISSING - {"-"} if "+" in labels else _MISSING
    return ["" if keys[cell] in missing else labels[keys[cell]] for cell in cells]


def is_private(column: str, values: Sequence[tuple[Utterance, str]], ids: Collection[str]) -> bool:
    """Whether a column holds ids, paths or transcripts, by its name or by any of these values."""
    if column in _PRIVATE_COLUMNS:
        return True
    holders = defaultdict(list)
    for utterance, value in values:
        holders[value.casefold()].append(utterance)
    return any(
        len(value) > _LONGEST_LABEL
        or (len(value) >= _SHORTEST_ID and value in ids)
        or _PATH.search(value)
        or all(_is_part_of(value, utterance) for utterance in own[:20])
        for value, own in holders.items()
    )


def ids_in(utterances: Iterable[Utterance]) -> set[str]:
    """Returns the names of the speakers, utterances and recordings, in lower case."""
    names = ((u.name, u.speaker, PurePath(u.audio).stem) for u in utterances)
    return {name.casefold() for own in names for name in own}


def _is_part_of(value: str, utterance: Utterance) -> bool:
    """Whether the value is the transcript, several of its words, or folders of the recording."""
    tokens = _tokens(value)
    words = _tokens(" ".join(word.text for word in utterance.words))
    if tokens and tokens in (words, _tokens(" ".join(utterance.phones))):
        return True
    quoted = len(tokens) > 1 and {*tokens} <= {*words}
    return quoted or ("/" in value and value in utterance.audio.casefold())


def _tokens(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
