"""report.html: one file that needs no network and no other file."""

import base64
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from hmmdiv.analysis.accuracy import FEW_SPEAKERS
from hmmdiv.analysis.summary import cautions
from hmmdiv.report.contents import SECTIONS
from hmmdiv.report.exhibits import Made
from hmmdiv.report.explorer import explorer_data
from hmmdiv.report.findings import Finding, section_findings
from hmmdiv.report.listing import unbroken
from hmmdiv.report.used_settings import settings_listing, used_settings
from hmmdiv.report.view import View
from hmmdiv.report.wording import number, span
from hmmdiv.settings.names import folder_name

PRINTED_WIDTH = 100
"""The characters of a table that fit across A4 or letter paper."""


class Numbered(NamedTuple):
    """A figure or table of the page. It has one number for all its recipes and groups."""

    kind: str
    number: int
    title: str
    folded: bool
    versions: list[Made]


class Section(NamedTuple):
    """A part of the page, with an entry in the navigation."""

    title: str
    findings: list[Finding]
    exhibits: list[Numbered]


def page_html(study: View, made: list[Made], figures: Path) -> str:
    """The page, with the PNG files of `made` taken from `figures`."""
    sections = _sections(study, made)
    tables = sum(one.kind == "Table" for section in sections for one in section.exhibits)
    environment = Environment(
        loader=PackageLoader("hmmdiv.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"base64": _base64, "number": number, "span": span, "unbroken": unbroken}
    environment.globals |= {"study": study, "figures": figures, "printed_width": PRINTED_WIDTH}
    return environment.get_template("report.html").render(
        cautions=cautions(study.tables["corpus"]),
        sections=sections,
        explorer=explorer_data(study),
        used_settings=used_settings,
        settings=Numbered("Table", tables + 1, "Settings", True, _settings(study)),
        few_speakers=FEW_SPEAKERS,
    )


def _sections(study: View, made: list[Made]) -> list[Section]:
    """The sections that have something to show, with figures and tables numbered in order."""
    counts: Counter[str] = Counter()
    sections = []
    for title, exhibits in SECTIONS.items():
        section = Section(title, section_findings(study, title), [])
        for exhibit in exhibits:
            if versions := [
                one for one in made if (one.section, one.name) == (title, exhibit.name)
            ]:
                kind = "Table" if versions[0].listing else "Figure"
                counts[kind] += 1
                section.exhibits.append(
                    Numbered(kind, counts[kind], exhibit.title, exhibit.folded, versions)
                )
        if section.findings or section.exhibits:
            sections.append(section)
    return sections


def _settings(study: View) -> list[Made]:
    """Each recipe's table of settings. Only the page has these, so they have no files."""
    listings = {recipe: settings_listing(study.of(recipe)) for recipe in study.main_recipes}
    return [
        Made("Methods", f"{folder_name(recipe)}-settings", recipe, None, one.caption, [], one)
        for recipe, one in listings.items()
    ]


def _base64(content: bytes | str) -> Markup:
    # The byte-order mark tells Excel that a table is UTF-8.
    data = content.encode("utf-8-sig") if isinstance(content, str) else content
    return Markup(base64.b64encode(data).decode())
