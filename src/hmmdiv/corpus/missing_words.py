"""The list of words that the lexicon lacks, as a lexicon for the user to complete."""

import re
from collections import Counter
from itertools import count
from pathlib import Path

from hmmdiv.files.whole import write_text

_HEADER = (
    "# Words that the lexicon lacks, each with the number of times that it occurs.\n"
    "# Type each word's phones before its #, and add this file to corpus.lexicon.\n"
)
_UNTOUCHED = re.compile(re.escape(_HEADER.encode()) + rb"(?:[^\t\n ]+\t\t# \d+\n)*")


def write_missing_words(folder: Path, words: Counter[str]) -> list[str]:
    """Write the list, commonest first, and give a line that says where it is.

    A list that the user has typed in is never replaced: the new one takes the next name.
    """
    paths = (folder / f"missing_words{f'-{n}' if n > 1 else ''}.txt" for n in count(1))
    path = next(p for p in paths if not p.exists() or _UNTOUCHED.fullmatch(p.read_bytes()))
    ranked = sorted(words, key=lambda word: (-words[word], word))
    text = _HEADER + "".join(f"{word}\t\t# {words[word]}\n" for word in ranked)
    # The file may be among the lexicons already, where a new time of change would rerun the study.
    if path.read_bytes() != text.encode() if path.exists() else words:
        write_text(path, text)
    if not words:
        return []
    commonest = ", ".join(f"{word} ({words[word]})" for word in ranked[:10])
    return [f"Words missing from the lexicon: {commonest}. All {len(words)} are listed in {path}"]
