"""Names as HTK quotes them (HTK Book, "Strings and Names")."""

import re

NAME = re.compile(
    rb"""\s*+(?:"((?:[^"\\\n]|\\.)++)"|'((?:[^'\\\n]|\\.)++)'|(?!["'])((?:[^\s\\]|\\.)++))"""
)
_ESCAPE = re.compile(rb"\\(?:([0-3][0-7]{2})|(.))")
_UNSAFE = re.compile(rb'[^ -~]|["\\]')


def unquoted(found: re.Match[bytes]) -> str:
    """The name that `NAME` matched. HTK writes bytes outside ASCII in octal; they are UTF-8."""
    text = found[1] or found[2] or found[3]
    name = _ESCAPE.sub(lambda escape: escape[2] or bytes([int(escape[1], 8)]), text)
    return name.decode(errors="backslashreplace")


def quoted(name: str) -> str:
    """The ASCII form from which HTK reads `name`."""
    return '"' + _UNSAFE.sub(lambda byte: b"\\%03o" % byte[0][0], name.encode()).decode() + '"'
