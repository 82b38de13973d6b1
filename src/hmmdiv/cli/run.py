"""`hmmdiv run`."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from hmmdiv.cli.init import DEFAULT_CONFIG
from hmmdiv.errors import InputError

PASS_THROUGH = {"ignore_unknown_options": True}

_PLUGINS = {"slurm": "slurm", "generic": "cluster_generic"}
_SETS_CORES = ("--cores", "-c", "--jobs", "-j", "--profile", "--executor", "-e")


def run(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[STUDY.yaml]... [SNAKEMAKE'S OPTIONS]",
            help="Configs, of which later ones override; then options such as --cores N or "
            "--dry-run. Default: study.yaml, or the demo if there is none, on all cores.",
        ),
    ] = None,
    configfile: Annotated[
        list[Path] | None, typer.Option("--configfile", "--configfiles", help="A config.")
    ] = None,
    profile: Annotated[
        str | None, typer.Option(help="slurm, generic, or a Snakemake profile of your own.")
    ] = None,
) -> None:
    """Run a study. After a failure or a kill, the same command goes on from there."""
    from hmmdiv.study.launch import environment, snakemake_command

    configs, options = list(configfile or []), []
    for index, word in enumerate(words or []):
        is_first = index == 0 and not word.startswith("-") and word not in ("all", "figures")
        if is_first or (word.lower().endswith((".yaml", ".yml", ".json")) and "=" not in word):
            configs.append(Path(word))
        else:
            options.append(word)
    if not configs and DEFAULT_CONFIG.exists():
        configs = [DEFAULT_CONFIG]
    options += ["--profile", _profile(profile)] if profile else []
    if not any(word.startswith(_SETS_CORES) for word in options):
        options += ["--cores", "all"]
    command = snakemake_command(configs, options)
    os.execve(command[0], command, environment())


def _profile(name: str) -> str:
    """Ours, unless the user has one of that name where Snakemake looks."""
    from hmmdiv.study.launch import WORKFLOW

    settings = Path(os.environ.get("XDG_CONFIG_HOME", "~/.config"), "snakemake").expanduser()
    own = (file for folder in (Path(name), settings / name) for file in folder.glob("*.yaml"))
    if name not in _PLUGINS or any(file.name.startswith(("config", "profile")) for file in own):
        return name
    if not find_spec(f"snakemake_executor_plugin_{_PLUGINS[name]}"):
        raise InputError(
            f"the {name} profile needs Snakemake's executor plugins. Install hmmdiv with its "
            "`cluster` extra: hmmdiv[cluster], or `uv sync --extra cluster` in a checkout."
        )
    return str(WORKFLOW / "profiles" / name)
