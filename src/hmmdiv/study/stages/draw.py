"""Draw figures/ and report.html from tables/ alone."""

import sys
from pathlib import Path

from hmmdiv.files.whole import write_text
from hmmdiv.report.exhibits import make_exhibits
from hmmdiv.report.page import page_html
from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.study.layout import Layout


def run(output: Path, settings: ReportSettings, threads: int = 1) -> None:
    """Write the figures and LaTeX tables, and last of all the page."""
    layout = Layout(output)
    study = open_tables(layout.tables, settings)
    if study.fonts.note:
        print(study.fonts.note, file=sys.stderr)
    made = make_exhibits(study, layout.figures, threads)
    write_text(layout.report, page_html(study, made, layout.figures))
    figures = sum(one.listing is None for one in made)
    print(f"Drew {figures} figures and {layout.report}.", file=sys.stderr)
