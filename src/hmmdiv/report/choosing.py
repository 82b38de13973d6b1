"""Which recipe, group or fold a caller means."""

from collections.abc import Iterable

from hmmdiv.errors import InputError


def one_of(names: Iterable[object], wanted: object, kind: str, owner: str) -> str:
    """`wanted` as text, if it is among `names`. None means the only one, or the default recipe.

    `kind` is the argument's name, and `owner` begins the message, as in "This study".
    """
    known = list(dict.fromkeys(map(str, names)))
    if wanted is None and len(known) == 1:
        return known[0]
    if wanted is None and kind == "recipe" and "default" in known:
        return "default"
    if wanted is not None and str(wanted) in known:
        return str(wanted)
    fault = f"needs a {kind}" if wanted is None else f'has no {kind} "{wanted}"'
    raise InputError(f"{owner} {fault}. Give one of: {', '.join(known)}.")
