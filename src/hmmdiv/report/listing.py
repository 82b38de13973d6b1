"""A table for readers: on the page, and as LaTeX."""

import re
from typing import NamedTuple

_LATEX = {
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
    "Δ": r"$\Delta$",
    "→": r"$\to$",
}


class Listing(NamedTuple):
    """Rows of text. The first `labels` columns are words, and the others numbers."""

    caption: str
    header: list[str]
    rows: list[list[str]]
    labels: int = 1

    def latex(self) -> str:
        """A `table` environment that needs the booktabs package."""
        columns = "l" * self.labels + "r" * (len(self.header) - self.labels)
        return "\n".join(
            [
                r"\begin{table*}",
                r"\centering\footnotesize",
                rf"\caption{{{_escaped(self.caption)}}}",
                rf"\begin{{tabular}}{{{columns}}}",
                r"\toprule",
                _row(self.header),
                r"\midrule",
                *map(_row, self.rows),
                r"\bottomrule",
                r"\end{tabular}",
                r"\end{table*}",
                "",
            ]
        )


def _row(cells: list[str]) -> str:
    # After the \\ of the row above, a leading [ or * would be read as its option.
    return re.sub(r"^(?=[\[*])", "{}", " & ".join(map(_escaped, cells))) + r" \\"


def _escaped(text: str) -> str:
    return " ".join(text.split()).translate(str.maketrans(_LATEX))
