"""Whose an output folder is: hmmdiv's or someone else's, and which run's."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from hmmdiv.corpus.sources import named_files
from hmmdiv.errors import InputError
from hmmdiv.files.whole import write_text
from hmmdiv.settings.study import Study
from hmmdiv.study.layout import TABLES, Layout
from hmmdiv.study.ledger import Ledger

RUN_VARIABLE = "HMMDIV_RUN"
"""Tells a job which run started it."""

_REMEDY = "Set `output` to a folder of its own, such as results/study."


def require_usable(study: Study, configs: Iterable[Path]) -> None:
    """Refuse an output in which a run's files would meet someone else's, or the study's input."""
    layout = Layout(study.output)
    root = layout.root.resolve()
    if file := next((path for path in (root, *root.parents) if path.is_file()), None):
        raise InputError(f"output: {file} is a file. {_REMEDY}")
    if not _is_a_study(layout) and (foreign := next(_files_in_the_way(layout), None)):
        raise InputError(
            f"output: {layout.root} holds {foreign}, which hmmdiv did not make, where a study "
            f"keeps its own files. {_REMEDY}"
        )
    ledger = Ledger(Layout(root), "")
    for given in [*configs, *(path for _, path in named_files(study.corpus))]:
        path = given.resolve()
        if _is_replaced(path, ledger) or (path == root and study.corpus.format == "folder"):
            raise InputError(
                f"output: the run would write its own files over or among {given}, which the "
                f"study reads. Move that elsewhere, or choose another `output`."
            )


def _is_a_study(layout: Layout) -> bool:
    """Version 0.1 left no mark, but a folder with two of these files is one of its studies."""
    first_job = [layout.jobs / "prepare_corpus.sha256", layout.logs / "prepare_corpus.log"]
    found = sum(path.exists() for path in (*first_job, layout.sources, layout.config))
    return _run_file(layout).exists() or found >= 2


def _files_in_the_way(layout: Layout) -> Iterator[Path]:
    for entry in [*layout.entries, layout.earlier]:
        for path in entry.rglob("*") if entry.is_dir() else [entry]:
            # `hmmdiv check` lists missing words before any run, and file managers leave dot files.
            harmless = path.match("corpus/missing_words*.txt") or path.name.startswith(".")
            if os.path.lexists(path) and not (path.is_dir() or harmless):
                yield path


def _is_replaced(path: Path, ledger: Ledger) -> bool:
    """The split, the missing words and the resolved config are made to be given back."""
    layout = ledger.layout
    manifest = [layout.utterances, layout.skipped, layout.groups, layout.scoring_map]
    folders = (layout.stores, layout.recipes, layout.figures)
    return path in [*manifest, layout.sources, *map(layout.table, TABLES)] or (
        any(map(path.is_relative_to, folders)) and ledger.knows(path)
    )


def lock(layout: Layout) -> IO[str]:
    """Returns an open file that holds the output until it is closed, or the process ends."""
    layout.private.mkdir(parents=True, exist_ok=True)
    held = (layout.private / "lock").open("a")
    # Some cluster file systems have no locks. There the later run stops the earlier one's jobs.
    with suppress(OSError):
        try:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            held.close()
            raise InputError(
                f"another run is using {layout.root}. Wait for it to end, or choose another "
                "`output`."
            ) from None
    return held


def current_run(layout: Layout) -> str:
    """Returns the name of the last run that had work to do here, or "" if there was none."""
    path = _run_file(layout)
    return path.read_text(encoding="utf-8", errors="replace") if path.exists() else ""


def start_run(layout: Layout, name: str) -> None:
    """From now on only jobs of this run may write."""
    write_text(_run_file(layout), name)


def require_current_run(layout: Layout) -> None:
    """Stop a job that has outlived its run, as those left in a cluster's queue do."""
    if os.environ.get(RUN_VARIABLE) not in (None, current_run(layout)):
        raise InputError(f"a later run has taken over {layout.root}, so this job writes nothing.")


def _run_file(layout: Layout) -> Path:
    return layout.private / "run"
