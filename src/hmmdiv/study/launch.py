"""Starting the workflow, from the command line or from Python, and the settings that it reads."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from hmmdiv.errors import InputError
from hmmdiv.files.whole import write_text

if TYPE_CHECKING:
    from hmmdiv.settings.study import Study
    from hmmdiv.study.results import Results

_PACKAGE = Path(__file__).parents[1]
WORKFLOW = (_PACKAGE if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parents[1]) / "workflow"
"""Inside the package once it is installed, and beside src/ in a checkout."""

Config = str | os.PathLike[str] | Mapping[str, Any]


def run_study(
    config: Config | Sequence[Config], *, cores: int | None = None, options: Sequence[str] = ()
) -> "Results":
    """Runs the workflow, as `hmmdiv run` does, and returns the study's results.

    `config` is a YAML file, a dict of the same settings, or a list of those in which later ones
    override earlier ones. Without `cores` it uses all. `options` are Snakemake's own. Progress
    goes to standard error, and a study that fails raises InputError with the cause.
    """
    from hmmdiv.settings.load import load_study
    from hmmdiv.study.results import load_results

    several = [config] if isinstance(config, str | os.PathLike | Mapping) else config
    files = [_saved(one) if isinstance(one, Mapping) else Path(one).expanduser() for one in several]
    study = load_study(files)
    command = snakemake_command(files, ["--cores", str(cores or "all"), *options])
    with subprocess.Popen(
        command,
        env=environment(),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        printed = []
        # A notebook shows only what passes through Python's own streams.
        for line in process.stdout or ():
            printed.append(line)
            sys.stderr.write(line)
    if process.returncode:
        _, found, cause = "".join(["\n", *printed]).rpartition("\nError: ")
        raise InputError(cause.strip() if found else "".join(printed[-20:]).strip())
    return load_results(study.output)


def snakemake_command(configs: Sequence[Path], options: Sequence[str]) -> list[str]:
    """Returns the command that runs a study. The user's options come last, and override ours."""
    # Snakemake's own reader stops at UTF-16 or a tab, with a traceback or without the line, so it
    # gets a file that only names the configs.
    pointer = {"read_from": [str(path.absolute()) for path in configs]}
    ours = ["--configfile", str(_saved(pointer))] if configs else []
    # The default profile is spelt out so that Snakemake does not announce it.
    profile = yaml.safe_load((WORKFLOW / "profiles" / "default" / "config.yaml").read_bytes())
    ours += [f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()]
    ours += ["--workflow-profile=none", "--snakefile", str(WORKFLOW / "Snakefile")]
    return [sys.executable, "-P", "-m", "snakemake", *ours, *options]


def environment() -> dict[str, str]:
    """Returns Snakemake's environment. It needs a cache folder, and a home may be read-only."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if existing.is_dir() and os.access(existing, os.W_OK):
        return dict(os.environ)
    return os.environ | {"XDG_CACHE_HOME": str(Path(".snakemake", "cache").absolute())}


def read_study(
    config: Mapping[str, Any], configs: Sequence[Path], overrides: Mapping[str, Any]
) -> tuple["Study", list[Path]]:
    """Returns the study that Snakemake was given, and the files that describe it.

    `config` is what Snakemake made of `configs`. They are read again, since its YAML turns `007`
    into 7 and keeps no line numbers. If none names a corpus, the study is the demo.
    """
    from hmmdiv.settings.load import parse_study, read_config

    files = [Path(file) for file in config.get("read_from", configs)]
    if "corpus" not in config and "corpus" not in read_config(files):
        files.insert(0, WORKFLOW.parent / "config" / "config.yaml")
    given = read_config(files)
    given.override(overrides)
    return parse_study(given), files


def _saved(settings: Mapping[str, Any]) -> Path:
    text = json.dumps(settings, default=_plain, ensure_ascii=False)
    path = Path(".snakemake", "configs", f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json")
    write_text(path, text)
    return path


def _plain(value: Any) -> Any:
    """Paths, ranges and numpy's values, as a script puts them in a config."""
    if isinstance(value, range):
        return list(value)
    return value.tolist() if hasattr(value, "tolist") else str(value)
