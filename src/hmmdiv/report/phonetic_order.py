"""Phones in order of manner and then place of articulation, so that matrices show blocks."""

from collections.abc import Iterable

# ARPAbet as CMUdict and TIMIT use it, with the IPA symbols beside their nearest equivalents.
_CLASSES = {
    "vowels": "iy i y ih ɪ ix ɨ ey eɪ e ø eh ɛ œ ae æ a aa ɑ ɒ ao ɔ ow oʊ əʊ o uh ʊ uw u ux ʉ "
    "ah ʌ ax ə ax-h er ɝ ɜ axr ɚ ay aɪ aw aʊ oy ɔɪ",
    "approximants": "w j r ɹ l el",
    "nasals": "m em n en nx ɲ ng ŋ eng",
    "fricatives": "v f dh ð th θ z s zh ʒ sh ʃ ç x hh h hv",
    "affricates": "jh dʒ ch tʃ",
    "stops": "b p d t dx ɾ g ɡ k q ʔ bcl pcl dcl tcl gcl kcl",
}
_ORDER = " ".join(_CLASSES.values()).split()


def phonetic_order(phones: Iterable[str]) -> list[str]:
    """Case, stress and length marks are ignored. Unknown symbols come last, alphabetically."""
    plain = {phone: phone.lower().strip("012ˈˌː") for phone in phones}
    if "iy" in plain.values():
        # ARPAbet's Y is the glide that the IPA writes j.
        plain = {phone: "j" if symbol == "y" else symbol for phone, symbol in plain.items()}
    place = {symbol: index for index, symbol in enumerate(_ORDER)}
    return sorted(plain, key=lambda phone: (place.get(plain[phone], len(place)), phone))
