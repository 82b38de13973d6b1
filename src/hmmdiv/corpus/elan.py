"""ELAN's annotation files (.eaf), which are XML.

pympi 1.71 raises a KeyError on a file that names no schema, as scripts write them, and would leave
offsets and subdivisions to be done here. rustling 0.9 does not give the recordings' offsets.
"""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from hmmdiv.corpus.tiers import Annotation, Interval, Tier
from hmmdiv.errors import InputError
from hmmdiv.files.text import read_text

Span = tuple[str, str]
"""The ids of an annotation's first and last time slots."""


def read_elan(path: Path, recording: str) -> list[Tier]:
    """The tiers of a file, with their times in the recording that has this file name."""
    document = _document(path)
    try:
        offset = _offset(path, document, recording)
        seconds = {
            slot.attrib["TIME_SLOT_ID"]: (int(slot.attrib["TIME_VALUE"]) + offset) / 1000
            for slot in document.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
        }
        by_id = {a.attrib["ANNOTATION_ID"]: a for a in document.iterfind("TIER/ANNOTATION/*")}
        return [_tier(path, tier, by_id, seconds) for tier in document.iterfind("TIER")]
    except InputError:
        raise
    except (KeyError, ValueError, OverflowError, RecursionError):
        raise InputError(
            f"{path} has a time or an annotation that is missing or damaged. Save it again in ELAN."
        ) from None


def elan_media(path: Path) -> list[str]:
    """The file names of the recordings that are linked to a file."""
    return [name for name, _ in _media(_document(path))]


def _document(path: Path) -> Element:
    try:
        document = ElementTree.fromstring(read_text(path).lstrip())
    except ElementTree.ParseError as error:
        raise InputError(
            f"{path} is damaged or cut short ({error}). Copy it again, or save it again in ELAN."
        ) from None
    if document.tag != "ANNOTATION_DOCUMENT":
        raise InputError(f"{path} is not an ELAN file. Save it from ELAN as .eaf.")
    if document.find("HEADER[@TIME_UNITS][@TIME_UNITS!='milliseconds']") is not None:
        raise InputError(f"{path} counts its times in video frames. Convert them to milliseconds.")
    return document


def _media(document: Element) -> list[tuple[str, str]]:
    """Each linked recording's file name, and its time in milliseconds when ELAN's clock is at 0."""
    return [
        (
            PurePosixPath(unquote(media.get("MEDIA_URL", "")).replace("\\", "/")).name,
            media.get("TIME_ORIGIN", "0"),
        )
        for media in document.iterfind("HEADER/MEDIA_DESCRIPTOR")
    ]


def _offset(path: Path, document: Element, recording: str) -> int:
    """The offset of this recording, or of the one that it was converted or renamed from."""
    media, stem = _media(document), PurePosixPath(recording).stem
    offsets = (
        {int(origin) for name, origin in media if name == recording}
        or {int(origin) for name, origin in media if PurePosixPath(name).stem == stem}
        or {int(origin) for _, origin in media}
    )
    if len(offsets) > 1:
        raise InputError(
            f"{path} links recordings that start at different times, and does not say which of "
            f"them {recording} is. Add it in ELAN, under Edit, Linked Files."
        )
    return max(offsets, default=0)


def _span(annotation: Element, by_id: dict[str, Element]) -> Span:
    """An annotation on a dependent tier may have no times but those of the one it refers to."""
    if parent := annotation.get("ANNOTATION_REF"):
        return _span(by_id[parent], by_id)
    return annotation.attrib["TIME_SLOT_REF1"], annotation.attrib["TIME_SLOT_REF2"]


def _tier(
    path: Path, element: Element, by_id: dict[str, Element], seconds: dict[str, float]
) -> Tier:
    # The parts of a subdivided annotation share its span, or meet at slots that have no time.
    stretches: list[tuple[Span, str]] = []
    for annotation in element.iterfind("ANNOTATION/*"):
        span, text = _span(annotation, by_id), annotation.findtext("ANNOTATION_VALUE", "")
        if stretches:
            before, said = stretches[-1]
            if before == span or (before[1] == span[0] and span[0] not in seconds):
                stretches[-1] = (before[0], span[1]), f"{said} {text}"
                continue
        stretches.append((span, text))
    tier = Tier(element.attrib["TIER_ID"].strip(), participant=element.get("PARTICIPANT", ""))
    for (first, last), text in stretches:
        if not (text := " ".join(text.split())):
            continue
        if first in seconds and last in seconds:
            interval = Interval(seconds[first], seconds[last], text)
            tier.annotations.append(Annotation(interval, f"{path}, at {interval.start:g} s"))
        else:
            fault = "no times", f'"{text[:40]}" is not aligned. Give it a start and an end in ELAN.'
            tier.annotations.append(Annotation(Interval(None, None, text), str(path), fault))
    # Every new file has a tier named "default", which is often left there unused.
    unused = tier.name == "default" and not tier.annotations
    tier.candidate = not unused and "PARENT_REF" not in element.attrib
    return tier
