"""The ways to say a numeral, by the rules of Unicode's Common Locale Data Repository (CLDR)."""

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from hmmdiv.errors import InputError

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

ENGLISH = "en"

_WHOLE = re.compile(r"(0|[1-9]\d{0,8})(\.?)")
_ENGLISH = re.compile(r"(0|[1-9]\d{0,8}|[1-9]\d{0,2}(?:,\d{3}){1,2})(st|nd|rd|th)?\.?")
_YEARS = range(1000, 2100)
# Forms for cheques and calendars, which nobody reads a numeral as.
_UNSPOKEN = re.compile("financial|days|latn")


def language_code(language: str) -> str:
    """CLDR's code for a language written as de, pt-PT or en_US, or an InputError."""
    from unicode_rbnf import RbnfEngine

    known = {code.lower(): code for code in RbnfEngine.get_supported_languages()}
    code = language.lower().replace("-", "_")
    if found := known.get(code) or known.get(code.partition("_")[0]):
        return found
    raise InputError(
        f'corpus.language: numerals cannot be read in "{language}". Remove the setting, or give '
        f"one of {', '.join(known.values())}."
    )


@lru_cache(maxsize=10_000)
def readings(numeral: str, language: str) -> tuple[str, ...]:
    """Each way to say a whole number, the plainest first.

    Times, fractions, prices and codes such as 007 have none, since their words cannot be known.
    """
    english = language.partition("_")[0] == ENGLISH
    match = (_ENGLISH if english else _WHOLE).fullmatch(numeral)
    if not match:
        return ()
    digits, ending = match.groups()
    number = int(digits.replace(",", ""))
    if english and ending:
        found = _spelt(number, language, "ordinal")
    else:
        found = _spelt(number, language, "numbering$") + _spelt(number, language, "cardinal")
        if number in _YEARS and digits.isdigit():
            found += _spelt(number, language, "numbering-year")
        if ending:
            found += _spelt(number, language, "ordinal")  # As in German: der 3. Mai.
        if english:
            found += _colloquial(digits, found)
    return tuple(dict.fromkeys(found))


def _colloquial(digits: str, formal: list[str]) -> list[str]:
    """The English readings that CLDR lacks: a hundred, one twenty, nine one one, oh."""
    found = [re.sub("^one (?=hundred|thousand|million)", "a ", reading) for reading in formal]
    if digits.isdigit() and (len(digits) > 2 or digits == "0"):
        singly = " ".join(_spelt(int(digit), ENGLISH, "numbering$")[0] for digit in digits)
        found += [singly, singly.replace("zero", "oh")]
        if len(digits) in (3, 4) and digits[-2] != "0":
            halves = (_spelt(int(n), ENGLISH, "numbering$")[0] for n in (digits[:-2], digits[-2:]))
            found.append(" ".join(halves))
    return found


def _spelt(number: int, language: str, kind: str) -> list[str]:
    """The number by each of a language's rule sets of one kind: one for each gender and case."""
    from unicode_rbnf.engine import NoRuleForNumberError

    engine = _engine(language)
    names = [
        name
        for name, rules in engine.rulesets.items()
        if re.match(f"spellout-{kind}", name) and not (rules.is_private or _UNSPOKEN.search(name))
    ]
    try:
        spelt = engine.format_number(number, ruleset_names=names).text_by_ruleset if names else {}
    except NoRuleForNumberError:
        return []
    return [text.replace(",", "") for text in spelt.values()]


@cache
def _engine(language: str) -> "RbnfEngine":
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language)
