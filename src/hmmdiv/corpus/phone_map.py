"""Maps that fold several phones into one, for training or for scoring."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hmmdiv.corpus.manifest import Word
from hmmdiv.corpus.transcript import without_spare_silence
from hmmdiv.errors import InputError
from hmmdiv.files.table import unquoted
from hmmdiv.files.text import read_lines

_HEADINGS = ("phone", "from")


def load_phone_map(source: Path | Mapping[str, str | None]) -> dict[str, str]:
    """What each phone becomes; "" removes it. A file has a phone and its new name on each line."""
    if isinstance(source, Path):
        rows = [*_rows(source)]
    else:
        rows = [("The config", phone, merged or "") for phone, merged in source.items()]
    folding: dict[str, str] = {}
    for place, *pair in rows:
        phone, merged = (unicodedata.normalize("NFC", symbol) for symbol in pair)
        if len(phone.split()) != 1 or len(merged.split()) > 1:
            raise InputError(f'{place} maps "{phone}" to "{merged}". Map one phone to one phone.')
        if folding.setdefault(phone, merged) != merged:
            raise InputError(
                f'{place} maps "{phone}" to "{merged}", but an earlier line maps it to '
                f'"{folding[phone]}". Remove one.'
            )
    return folding


def _rows(path: Path) -> Iterator[tuple[str, str, str]]:
    lines = [(number, line) for number, line in read_lines(path) if not line.startswith("# ")]
    used = (mark for mark in "\t,;" if 2 * sum(mark in line for _, line in lines) > len(lines))
    separator = next(used, None)
    rows = [(number, [*map(unquoted, line.split(separator))]) for number, line in lines]
    for at, (_, row) in enumerate(rows):
        if {"phone", "rank", "other"} <= set(names := [cell.lower() for cell in row]):
            # What `hmmdiv compare --nearest` prints: each phone becomes its nearest.
            cells = ((n, dict(zip(names, row, strict=False))) for n, row in rows[at + 1 :])
            rows = [(n, [c["phone"], c["other"]]) for n, c in cells if _is_first(c)]
            break
    headers = (at + 1 for at, (_, row) in enumerate(rows) if row[0].lower() in _HEADINGS)
    for number, (phone, *rest) in rows[next(headers, 0) :]:
        if any(rest[1:]) or "".join(rest).lower() in _HEADINGS:
            raise InputError(
                f"{path}, line {number}: write two columns: a phone, and then what it becomes."
            )
        if phone or any(rest):
            yield f"{path}, line {number}", phone, "".join(rest)


def _is_first(cells: Mapping[str, str]) -> bool:
    return cells.get("rank") == "1" and "phone" in cells and "other" in cells


def common_classes(maps: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """Returns the finest folding that tells apart no two phones which any of the maps merges.

    A class takes its name from the first map that has it. If a map removes a phone, all of its
    class goes.
    """
    classes: dict[str, set[str]] = {}
    pairs = [pair for folding in maps for pair in folding.items()]
    for pair in pairs:
        members = set().union(*(classes.get(phone, {phone}) for phone in pair))
        classes |= dict.fromkeys(members, members)
    names = {phone: merged for _, merged in reversed(pairs) for phone in classes[merged]}
    return {phone: "" if "" in classes[phone] else name for phone, name in names.items() if phone}


def fold_words(words: Sequence[Word], folding: Mapping[str, str]) -> list[Word]:
    """The words with their phones folded, once. A word left with no phones goes."""
    folded = []
    for word in words:
        ways = (
            " ".join(filter(None, (folding.get(phone, phone) for phone in way.split())))
            for way in word.pronunciations
        )
        if kept := [*dict.fromkeys(filter(None, ways))]:
            folded.append(Word(word.text, kept))
    return without_spare_silence(folded)
