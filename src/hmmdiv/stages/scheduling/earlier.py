"""A finished study's numbers are set aside, never overwritten, when a run is to replace them."""

import filecmp
import shutil
from datetime import UTC, datetime

from hmmdiv.stages.layout import Results


def set_aside(results: Results) -> Results | None:
    """Move the tables and all that shows them to earlier/, under the time when they were made.

    So they also cannot pass for the results of a run that fails.
    """
    if not results.conclusion.exists():
        return None
    made = datetime.fromtimestamp(results.conclusion.stat().st_mtime, UTC)
    kept = Results(results.earlier / f"{made:%Y-%m-%dT%H%M%SZ}")
    while kept.tables.exists():
        kept = Results(kept.root.with_name(f"{kept.root.name}+"))
    kept.root.mkdir(parents=True, exist_ok=True)
    # The tables go last, so that the next run finishes a move that was cut short.
    for path in (results.report, results.figures, results.config, results.tables):
        if path.exists() and not (kept.root / path.name).exists():
            shutil.move(path, kept.root)
    return kept


def drop_if_same(kept: Results, results: Results) -> bool:
    """Remove what was set aside if the run made the same tables and the same files again."""
    for old in kept.root.rglob("*"):
        new = results.root / old.relative_to(kept.root)
        if not new.exists() or (old.parent == kept.tables and not filecmp.cmp(old, new, False)):
            return False
    shutil.rmtree(kept.root)
    if not any(results.earlier.iterdir()):
        results.earlier.rmdir()
    return True
