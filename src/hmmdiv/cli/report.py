"""`hmmdiv report`."""

import os
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from hmmdiv.errors import InputError


class Format(StrEnum):
    png = "png"
    pdf = "pdf"
    svg = "svg"


class PhoneOrder(StrEnum):
    phonetic = "phonetic"
    clustered = "clustered"


def report(
    results: Annotated[Path, typer.Argument(help="A folder with a study's tables/ in it.")],
    formats: Annotated[
        list[Format] | None,
        typer.Option("--format", case_sensitive=False, help="Besides PNG. May be repeated."),
    ] = None,
    phone_order: Annotated[
        PhoneOrder, typer.Option(case_sensitive=False, help="The order of a matrix's phones.")
    ] = PhoneOrder.phonetic,
) -> None:
    """Draw the figures and report.html again, from RESULTS/tables alone."""
    from hmmdiv.settings.report import ReportSettings
    from hmmdiv.study.layout import Layout
    from hmmdiv.study.ownership import lock
    from hmmdiv.study.records import guarded
    from hmmdiv.study.stages import draw

    settings = ReportSettings.model_validate(
        {"formats": [one.value for one in formats or []], "phone_order": phone_order.value}
    )
    layout = Layout(results)
    if not layout.tables.is_dir():
        raise InputError(f"{results} holds no tables. Give the folder that has tables/ in it.")
    with lock(layout), guarded(layout, "report"):
        draw.run(results, settings, min(os.cpu_count() or 1, 4))
