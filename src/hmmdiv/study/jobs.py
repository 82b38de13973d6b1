"""How a rule calls a stage, and how it knows whether the stage's last result still holds."""

import hashlib
import json
import shlex
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic_core import to_jsonable_python

from hmmdiv.study.digest import code_digest


@dataclass(frozen=True)
class Job:
    """One call of a stage's `run`."""

    stage: str
    arguments: Mapping[str, Any]
    also: object = None
    """Anything else that the result depends on, apart from input files and code."""

    def command(self, threads: int) -> str:
        """For the shell. This interpreter has hmmdiv, whatever a cluster node's PATH holds."""
        arguments = json.dumps(self.arguments, default=to_jsonable_python)
        # -P keeps a user's scripts in the working directory from shadowing our imports.
        python = [sys.executable, "-P", "-m", "hmmdiv.study.stages"]
        return shlex.join([*python, self.stage, arguments, str(threads)])

    def digest(self, root: Path) -> str:
        """Changes with the settings and the code, but not with where the results folder is."""
        described = [self.stage, self.arguments, self.also, code_digest(self.stage)]
        return hashlib.sha256(json.dumps(described, default=_within(root)).encode()).hexdigest()

    def is_recorded(self, record: Path, root: Path) -> bool:
        """Whether this very job was the last to finish and leave its digest in `record`."""
        return record.exists() and record.read_bytes().strip() == self.digest(root).encode()


def _within(root: Path) -> Callable[[Any], Any]:
    def plain(value: Any) -> Any:
        inside = isinstance(value, Path) and value.is_relative_to(root)
        return to_jsonable_python(value.relative_to(root) if inside else value)

    return plain


def parts(iterations: int, per_job: int | None) -> list[range]:
    """The iterations of each of the jobs that a series is split into."""
    every, step = range(1, iterations + 1), per_job or iterations
    return [every[start : start + step] for start in range(0, iterations, step)]
