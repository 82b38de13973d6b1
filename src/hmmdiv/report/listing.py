"""A table for readers: on the page, and as LaTeX."""

import re
from typing import NamedTuple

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


class Listing(NamedTuple):
    """Rows of text. The first `labels` columns are words, and the others numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1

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


def _row(cells: list[str]) -> str:
    # The command that ends the line above would read a leading [, ( or * as its option.
    return re.sub(r"^(?=[\[(*])", "{}", " & ".join(map(_escaped, cells))) + r" \\"


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX)
