"""A finished study's numbers are set aside, never overwritten, when a run is to replace them."""

import filecmp
import shutil
from datetime import UTC, datetime

from hmmdiv.study.layout import Layout


def set_aside(layout: Layout) -> Layout | None:
    """Move the tables and all that shows them to earlier/, under the time when they were made.

    So they also cannot pass for the results of a run that fails.
    """
    if not layout.conclusion.exists():
        return None
    made = datetime.fromtimestamp(layout.conclusion.stat().st_mtime, UTC)
    kept = Layout(layout.earlier / f"{made:%Y-%m-%dT%H%M%SZ}")
    while kept.tables.exists():
        kept = Layout(kept.root.with_name(f"{kept.root.name}+"))
    kept.root.mkdir(parents=True, exist_ok=True)
    # The tables go last, so that the next run finishes a move that was cut short.
    for path in (layout.report, layout.figures, layout.config, layout.tables):
        if path.exists() and not (kept.root / path.name).exists():
            shutil.move(path, kept.root)
    return kept


def drop_if_same(kept: Layout, layout: Layout) -> bool:
    """Remove what was set aside if the run made the same tables and the same files again."""
    for old in kept.root.rglob("*"):
        new = layout.root / old.relative_to(kept.root)
        if not new.exists() or (old.parent == kept.tables and not filecmp.cmp(old, new, False)):
            return False
    shutil.rmtree(kept.root)
    if not any(layout.earlier.iterdir()):
        layout.earlier.rmdir()
    return True
