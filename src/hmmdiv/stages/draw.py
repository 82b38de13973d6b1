"""Draw figures/ and report.html from tables/ alone."""

import sys
from pathlib import Path

from hmmdiv.files.whole import write_text
from hmmdiv.report.exhibits import make_exhibits
from hmmdiv.report.page import page_html
from hmmdiv.report.view import open_tables
from hmmdiv.settings.report import ReportSettings
from hmmdiv.stages.layout import Results


def run(output: Path, settings: ReportSettings, threads: int = 1) -> None:
    """Write the figures and LaTeX tables, and last of all the page."""
    results = Results(output)
    study = open_tables(results.tables, settings)
    made = make_exhibits(study, results.figures, threads)
    write_text(results.report, page_html(study, made, results.figures))
    figures = sum(one.listing is None for one in made)
    print(f"Drew {figures} figures and {results.report}.", file=sys.stderr)
