"""Fonts that can write the names of a study's groups, recipes and phones."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties, fontManager

# It comes with matplotlib, so most figures are the same everywhere, and it covers the IPA.
_FIRST = "DejaVu Sans"
# Matplotlib's own font of boxes, which claims every character.
_BOXES = "Last Resort"


class Fonts(NamedTuple):
    """The families to try in turn, and a number for each name that none of them can write."""

    families: list[str]
    stand_ins: dict[str, str]

    @property
    def note(self) -> str:
        """What to tell the user about the stand-ins, or nothing if there are none."""
        if not self.stand_ins:
            return ""
        name, stand_in = next(iter(self.stand_ins.items()))
        return (
            f'No installed font can write "{name}", so the figures show {stand_in} for it, and '
            "number any such names likewise. The captions give the names. To see them in the "
            "figures, install a font that has them, such as Noto Sans CJK, and draw again."
        )


def fonts_for(names: Iterable[str]) -> Fonts:
    """DejaVu Sans, followed by the installed fonts that these names need."""
    # Spaces and controls are not drawn.
    letters = {n: {c for c in n if unicodedata.category(c)[0] not in "ZC"} for n in names}
    families, missing = [], set[str]().union(*letters.values())
    for family in _installed():
        font = font_manager.get_font(font_manager.findfont(FontProperties(family=[family])))
        found = {letter for letter in missing if font.get_char_index(ord(letter))}
        if found or family == _FIRST:
            families.append(family)
        if not (missing := missing - found):
            break
    unwritable = [name for name, own in letters.items() if own & missing]
    return Fonts(families, {name: f"#{number}" for number, name in enumerate(unwritable, 1)})


def _installed() -> Iterator[str]:
    """DejaVu Sans, then the other families of regular weight, sans-serif ones first."""
    yield _FIRST
    # Matplotlib lists the system's fonts once and for all, so it misses any installed since.
    listed = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(font_manager.findSystemFonts()) - listed):
        with suppress(OSError, RuntimeError):  # Not every font file is one that it can use.
            fontManager.addfont(path)
    regular = {f.name for f in fontManager.ttflist if (f.style, f.weight) == ("normal", 400)}
    usable = [name for name in regular - {_FIRST} if not name.startswith(_BOXES)]
    yield from sorted(usable, key=lambda name: ("Sans" not in name, name))
