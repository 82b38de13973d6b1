"""Numbers, names and lists as readers see them."""

from collections.abc import Iterable

DASH = "–"
_LABELS = {
    "log_likelihood": "log-likelihood",
    "iteration": "iteration number",
    "minus_inverse_iteration": "−1/iteration",
    "held_out_separability": "held-out separability",
    "train_hours": "hours of training speech",
    "train_speakers": "training speakers",
    "gaussians": "number of Gaussians",
    "parameters": "number of parameters",
}


def number(value: float, decimals: int = 0, *, signed: bool = False) -> str:
    """With a true minus sign; a dash if there is no number."""
    if value != value:
        return DASH
    return f"{value:{'+' * signed}z,.{decimals}f}".replace("-", "−")


def with_interval(value: float, low: float, high: float, decimals: int) -> str:
    """As 1.0 [0.5, 1.5], or the number alone if it has no interval."""
    text = number(value, decimals)
    return text if low != low else f"{text} [{number(low, decimals)}, {number(high, decimals)}]"


def points(difference: float, low: float, high: float) -> str:
    """As "2.0 points (95% interval −1.0 to 5.0)", without the brackets if there is no interval."""
    interval = f" (95% interval {number(low, 1)} to {number(high, 1)})" if low == low else ""
    return f"{number(difference, 1)} points{interval}"


def with_error(value: float, error: float | None, decimals: int) -> str:
    """As 1.0 ± 0.2, or the number alone if it has no standard error."""
    text = number(value, decimals)
    return text if error is None or error != error else f"{text} ± {number(error, decimals)}"


def p_value(p: float) -> str:
    """As "0.31", "0.004" or "< 0.001"; a dash if there is no number."""
    return "< 0.001" if p < 0.001 else number(p, 3 if p < 0.1 else 2)


def p_equals(p: float) -> str:
    """As "p = 0.31" or "p < 0.001"."""
    return f"p = {p_value(p)}".replace("= <", "<")


def span(values: Iterable[float], decimals: int) -> str:
    """As "0.5 to 0.9", or one number if the least and the greatest read the same."""
    known = sorted(value for value in values if value == value) or [float("nan")]
    return " to ".join(dict.fromkeys(number(end, decimals) for end in (known[0], known[-1])))


def listed(names: Iterable[object]) -> str:
    """As "a, b and c"."""
    *others, last = map(str, names)
    return f"{', '.join(others)} and {last}" if others else last


def counted(count: int, noun: str) -> str:
    """As "1 group" or "5 groups"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def missing_because(reasons: Iterable[str]) -> str:
    """A sentence to end a caption with, or nothing if every reason is empty."""
    given = list(dict.fromkeys(filter(None, reasons)))
    return f" Where a number is missing: {'; '.join(given)}." if given else ""


def iterations_up_to(last: int) -> str:
    """As "iterations 1–9"."""
    return "iteration 1" if last == 1 else f"iterations 1{DASH}{last}"


def measure_label(name: str) -> str:
    """As "GADD variational median", for any name in the measures table."""
    return _LABELS.get(name) or name.replace("gadd", "GADD").replace("_", " ")
