"""How a rule calls a stage."""

import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

_PACKAGE = Path(__file__).parents[1]
_TABLES_ONLY = ("analysis", "report")


def job(stage: str, **arguments: Any) -> dict[str, str]:
    """A rule's one parameter: all that the stage's result depends on, apart from its input files.

    Snakemake compares it with that of the last run, so changed settings or code rerun the stage.
    """
    return {
        "stage": stage,
        "arguments": json.dumps(arguments, default=to_jsonable_python),
        "code": _code_digest(with_report=stage in ("correlate", "draw")),
    }


@cache
def _code_digest(*, with_report: bool) -> str:
    left_out = ("cli", "interchange", *(() if with_report else _TABLES_ONLY))
    digest = hashlib.sha256()
    for path in sorted(_PACKAGE.rglob("*.*")):
        parts = path.relative_to(_PACKAGE).parts
        if parts[0] not in left_out and "__pycache__" not in parts and path.is_file():
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]
