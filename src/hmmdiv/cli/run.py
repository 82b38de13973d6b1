"""`hmmdiv run`."""

import hashlib
import json
import os
import sys
from importlib.util import find_spec
from pathlib import Path

import typer

from hmmdiv.cli.init import DEFAULT_CONFIG
from hmmdiv.errors import InputError
from hmmdiv.files.whole import write_text

PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True}

_PLUGINS = {"slurm": "slurm", "generic": "cluster_generic"}
_SETS_CORES = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")


def run(context: typer.Context) -> None:
    """Run a study: hmmdiv run [STUDY.yaml] [Snakemake's targets and options].

    Without a config it runs study.yaml, or the demo if there is none. It uses all cores unless told
    otherwise. Useful options are --cores N, --dry-run, --unlock (after a kill), --profile slurm
    and --profile generic.
    """
    command = [sys.executable, "-P", "-m", "snakemake", *snakemake_arguments(context.args)]
    os.execve(sys.executable, command, os.environ | writable_cache())


def writable_cache() -> dict[str, str]:
    """Snakemake cannot start without a cache folder, and a cluster's homes may be read-only."""
    folder = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache").expanduser()
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if existing.is_dir() and os.access(existing, os.W_OK):
        return {}
    return {"XDG_CACHE_HOME": str(Path(".snakemake", "cache").absolute())}


def snakemake_arguments(typed: list[str]) -> list[str]:
    """Ours come first, so that the user's override them."""
    configs, words = _configs_and_rest(typed)
    if not configs and DEFAULT_CONFIG.exists():
        configs = [DEFAULT_CONFIG]
    ours = ["--configfile", str(_pointer(configs))] if configs else []
    if not any(word.startswith(_SETS_CORES) for word in words):
        ours += ["--cores", "all"]
    ours += [*_default_options(), "--snakefile", str(_workflow() / "Snakefile")]
    before = ["", *words]
    return ours + [_profile(w) if before[i] == "--profile" else w for i, w in enumerate(words)]


def _configs_and_rest(typed: list[str]) -> tuple[list[Path], list[str]]:
    """A config is the first word, or follows --configfile, or is named like one."""
    configs: list[Path] = []
    rest: list[str] = []
    option = ""
    for index, word in enumerate(_split_options(typed)):
        option = word if word.startswith("-") else option
        if option.startswith("--configfile"):
            configs += [] if word == option else [Path(word)]
        elif word == option or (option and ("=" in word or rest[-1].endswith("profile"))):
            rest.append(word)
        elif word.lower().endswith((".yaml", ".yml")) or (
            index == 0 and word not in ("all", "figures")
        ):
            configs.append(Path(word))
        else:
            rest.append(word)
    return configs, rest


def _split_options(typed: list[str]) -> list[str]:
    ours = ("--configfile", "--profile=")
    return [part for w in typed for part in (w.split("=", 1) if w.startswith(ours) else [w])]


def _default_options() -> list[str]:
    """The workflow's default profile, spelt out so that Snakemake does not announce it."""
    import yaml

    profile = yaml.safe_load((_workflow() / "profiles" / "default" / "config.yaml").read_bytes())
    options = [
        f"--{key}" if value is True else f"--{key}={value}" for key, value in profile.items()
    ]
    return [*options, "--workflow-profile=none"]


def _pointer(configs: list[Path]) -> Path:
    """A file that only names the configs, which the workflow then reads.

    Snakemake's own reader stops at UTF-16 or a tab, with a traceback or without the line.
    """
    text = json.dumps({"read_from": [str(path.absolute()) for path in configs]})
    path = Path(".snakemake", "configs", f"{hashlib.sha256(text.encode()).hexdigest()[:16]}.json")
    write_text(path, text)
    return path


def _workflow() -> Path:
    """Inside the package once it is installed, and beside src/ in a checkout."""
    package = Path(__file__).parents[1]
    return (package if (package / "workflow").is_dir() else package.parents[1]) / "workflow"


def _profile(name: str) -> str:
    """Ours, unless the user has one of that name where Snakemake looks."""
    settings = Path(os.environ.get("XDG_CONFIG_HOME", "~/.config"), "snakemake").expanduser()
    own = (file for folder in (Path(name), settings / name) for file in folder.glob("*.yaml"))
    if name not in _PLUGINS or any(file.name.startswith(("config", "profile")) for file in own):
        return name
    if not find_spec(f"snakemake_executor_plugin_{_PLUGINS[name]}"):
        raise InputError(
            f"the {name} profile needs Snakemake's executor plugins. Install hmmdiv with its "
            "`cluster` extra: hmmdiv[cluster], or `uv sync --extra cluster` in a checkout."
        )
    return str(_workflow() / "profiles" / name)
