"""Tags and runs of numbers, which is what HTK's and Kaldi's text models are made of."""

import re
from pathlib import Path

import numpy as np

from hmmdiv.arrays import Float64Array
from hmmdiv.errors import InputError

_TOKEN = re.compile(rb"\s*(<[^<>\s]{1,40}>|~[A-Za-z]|\S|\Z)")
_NUMBERS = re.compile(rb"[^<~\[\]]*")
# Both toolkits read what lies beyond the range of float32 as zero or infinity.
_SMALLEST = float(np.finfo(np.float32).smallest_subnormal)
_LARGEST = float(np.finfo(np.float32).max)


class Scanner:
    """A position in a model file. Nothing is ever allocated from a count that the file declares."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        self._content = content
        self._move_to(0)

    def peek(self) -> str:
        """The next token in capitals: a <TAG>, a ~X macro type, one character, or "" at the end."""
        return self._token

    def take(self) -> str:
        """The next token, which is then behind us."""
        token = self._token
        self._move_to(self._ahead.end())
        return token

    def accept(self, token: str) -> bool:
        """Take the next token if it is this one, in any letter case."""
        return self._token == token.upper() and bool(self.take())

    def expect(self, token: str) -> None:
        """Take the next token, which must be this one."""
        if not self.accept(token):
            raise self.unexpected(token)

    def match(self, pattern: re.Pattern[bytes], wanted: str) -> re.Match[bytes]:
        """Take text that must fit the pattern."""
        found = pattern.match(self._content, self._position)
        if found is None:
            raise self.unexpected(wanted)
        self._move_to(found.end())
        return found

    def numbers(self, count: int | None = None) -> Float64Array:
        """All the numbers up to the next tag or bracket."""
        start = self._ahead.start(1)
        words = self.match(_NUMBERS, "numbers")[0].split()
        try:
            values = np.array(words, dtype=np.float64)
        except ValueError:
            raise self.error("there is text where only numbers belong.", start) from None
        sizes = abs(values)
        if np.count_nonzero(sizes <= _LARGEST) < len(values):
            raise self.error("a number is NaN or infinite. Train the model again.", start)
        if count is not None and len(values) != count:
            raise self.error(f"expected {count} numbers, but found {len(values)}.", start)
        values[sizes < _SMALLEST] = 0
        return values

    def integer(self, least: int, most: int) -> int:
        """One whole number in a range."""
        return self.whole(self.numbers(1)[0], least, most)

    def whole(self, value: float, least: int, most: int) -> int:
        """A number just read, which must be whole and in a range."""
        if not (least <= value <= most and value == int(value)):
            raise self.error(f"expected a whole number from {least} to {most}, not {value:g}.")
        return int(value)

    def unexpected(self, wanted: str) -> InputError:
        """The error for a next token that does not belong here."""
        found = ascii(self.peek()) if self.peek() else "the end of the file"
        return self.error(
            f"expected {wanted}, but found {found}. Is the file cut short or edited?",
            self._ahead.start(1),
        )

    def error(self, message: str, position: int | None = None) -> InputError:
        """An error that names the file, and the line of what was read last."""
        if position is None:
            position = len(self._content[: self._position].rstrip())
        line = self._content.count(b"\n", 0, position) + 1
        return InputError(f"{self.path}, line {line}: {message}")

    def _move_to(self, position: int) -> None:
        found = _TOKEN.match(self._content, position)
        assert found is not None  # The pattern fits any text.
        self._position, self._ahead = position, found
        self._token = found[1].upper().decode("latin-1")
