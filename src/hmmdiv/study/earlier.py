"""A finished study's results are set aside, never overwritten, when a run is to replace them."""

import filecmp
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from hmmdiv.study.layout import TABLES, Layout
from hmmdiv.study.ledger import Ledger


def set_aside(ledger: Ledger) -> Path | None:
    """Move the tables and all that shows them under earlier/, and return their folder there.

    So they also cannot pass for the results of a run that fails. Files that the user added stay.
    """
    layout = ledger.layout
    # The summary goes last, so that the next run finishes a move that was cut short.
    tables = [path for path in _tables(layout) if path.is_file()]
    if not tables:
        return None
    for path in [*_figures(ledger), *tables]:
        ledger.keep(path, move=True)
    if layout.config.is_file():
        ledger.keep(layout.config)
    return ledger.earlier


def withdraw_figures(ledger: Ledger) -> None:
    """Clear the way for other figures of the same tables. Edited ones go under earlier/."""
    for path in _figures(ledger):
        if ledger.is_users(path):
            ledger.keep(path)
        path.unlink()


def drop_if_same(layout: Layout) -> None:
    """Delete our own files from the results last set aside, if the tables came out the same."""
    folders = sorted(path.parent for path in layout.earlier.glob(f"*/{layout.tables.name}"))
    if not folders:
        return
    pairs = zip(_tables(Layout(folders[-1])), _tables(layout), strict=True)
    if all(new.exists() and filecmp.cmp(old, new, False) for old, new in pairs if old.exists()):
        for path in filter(Ledger(layout, "").is_unchanged, list(folders[-1].rglob("*"))):
            path.unlink()
        _remove_empty([layout.earlier, folders[-1], *folders[-1].rglob("*")])


def _tables(layout: Layout) -> list[Path]:
    return [*map(layout.table, TABLES), layout.conclusion]


def _figures(ledger: Ledger) -> list[Path]:
    """A study of version 0.1 has no ledger, so any of its figures may be ours."""
    layout = ledger.layout
    unrecorded = layout.conclusion.exists() and not ledger.knows(layout.conclusion)
    files = (path for path in [layout.report, *layout.figures.rglob("*")] if path.is_file())
    return [path for path in files if unrecorded or ledger.knows(path)]


def _remove_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()
