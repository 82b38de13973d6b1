"""A table for readers: on the page, for a spreadsheet, and as LaTeX."""

import io
import re
from typing import NamedTuple

from hmmdiv.files.tsv import print_rows
from hmmdiv.report.wording import DASH

_LATEX = str.maketrans(
    {
        **{symbol: "\\" + symbol for symbol in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "−": "$-$",
        "–": "--",
        "±": r"$\pm$",
        "ρ": r"$\rho$",
    }
)
_ROWS_A_PAGE = 45
_NUMBER = r"[−+]?\d[\d,]*(?:\.\d+)?"
_ESTIMATE = re.compile(rf"({_NUMBER})(?: \[({_NUMBER}), ({_NUMBER})\]| ± ({_NUMBER}))?")
_ESTIMATE_PARTS = ("", ", low", ", high", ", standard error")


class Listing(NamedTuple):
    """Rows of text. The first `labels` columns are words, and the others numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1

    def blocks(self, width: int) -> list["Listing"]:
        """The table in as many parts as keep each within `width` characters.

        Every part repeats the columns of words. Words may wrap at any space.
        """
        needs = []
        for index, (heading, *cells) in enumerate(zip(self.header, *self.rows, strict=True)):
            split = str.split if index < self.labels else unbroken
            pieces = [*heading.split(), *(piece for cell in cells for piece in split(cell))]
            needs.append(2 + max(map(len, pieces), default=0))
        labels = list(range(self.labels))
        parts = [labels.copy()]
        for column in range(self.labels, len(needs)):
            if parts[-1] != labels and sum(needs[k] for k in [*parts[-1], column]) > width:
                parts.append(labels.copy())
            parts[-1].append(column)
        return [
            self._replace(
                header=[self.header[k] for k in part],
                rows=[[row[k] for k in part] for row in self.rows],
            )
            for part in parts
        ]

    def tsv(self, note: str = "") -> str:
        """For a spreadsheet: plain numbers, and the ends of intervals in columns of their own.

        A `note` fills a last column, so that it stays with any row that is copied.
        """
        columns = []
        for index, (heading, *cells) in enumerate(zip(self.header, *self.rows, strict=True)):
            if index < self.labels:
                columns.append([heading, *cells])
                continue
            parts = zip(_ESTIMATE_PARTS, zip(*map(_plain, cells), strict=True), strict=True)
            columns += [[heading + name, *part] for name, part in parts if any(part) or not name]
        if note:
            columns.append(["Note", *[note] * len(self.rows)])
        header, *rows = zip(*columns, strict=True)
        print_rows(stream := io.StringIO(), header, rows)
        return stream.getvalue()

    def latex(self) -> str:
        """As many `table*` floats as pages are needed. They use booktabs and graphicx."""
        columns = "l" * self.labels + "r" * (len(self.header) - self.labels)
        lines = []
        for first in range(0, len(self.rows), _ROWS_A_PAGE):
            lines += [
                r"\begin{table*}",
                r"\centering\footnotesize",
                rf"\caption{{{_escaped(self.caption)}{' (Continued.)' * (first > 0)}}}",
                r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
                rf"\begin{{tabular}}{{{columns}}}",
                r"\toprule",
                _row(self.header),
                r"\midrule",
                *map(_row, self.rows[first : first + _ROWS_A_PAGE]),
                r"\bottomrule",
                r"\end{tabular}}",
                r"\end{table*}",
                "",
            ]
        return "\n".join(lines)


def unbroken(cell: str) -> list[str]:
    """The pieces of a cell of numbers that each stay on one line: a value, and its interval."""
    return re.split(r" (?=\[)", cell)


def _plain(cell: str) -> list[str]:
    """A cell's value, low end, high end and standard error, as a spreadsheet reads numbers."""
    if match := _ESTIMATE.fullmatch(cell):
        return [part.replace("−", "-").replace(",", "") for part in match.groups("")]
    return ["" if cell == DASH else cell, "", "", ""]


def _row(cells: list[str]) -> str:
    # The command that ends the line above would read a leading [, ( or * as its option.
    return re.sub(r"^(?=[\[(*])", "{}", " & ".join(map(_escaped, cells))) + r" \\"


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
