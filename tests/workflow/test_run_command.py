import json
import os
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import hmmdiv
from hmmdiv.cli import app
from hmmdiv.study.launch import environment
from workflow import runs


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setattr(sys.modules["hmmdiv.cli.run"], "find_spec", lambda _: True)


@pytest.fixture
def command_for(monkeypatch):
    def command_for(typed):
        started = []
        monkeypatch.setattr(os, "execve", lambda _, command, __: started.append(command))
        CliRunner().invoke(app, ["run", *typed.split()], catch_exceptions=False)
        return started[0]

    return command_for


@pytest.mark.parametrize(
    ("typed", "configs", "passed"),
    [
        ("", [], "--cores all"),
        ("figures -c1", [], "figures -c1"),
        ("study.txt figures -np", ["study.txt"], "figures -np --cores all"),
        ("--cores 2 a.yaml b.YML", ["a.yaml", "b.YML"], "--cores 2"),
        ("--configfile=a.json -n", ["a.json"], "-n --cores all"),
        ("--configfile a.yaml b.yaml -j 2", ["a.yaml", "b.yaml"], "-j 2"),
        (
            "a.yaml --profile p.yaml --config x=b.yaml",
            ["a.yaml"],
            "--config x=b.yaml --profile p.yaml",
        ),
    ],
)
def test_configs_are_found_wherever_they_are_typed_and_the_rest_passes(
    typed, configs, passed, command_for
):
    command = command_for(typed)
    assert ("--configfile" in command) == bool(configs)
    if configs:
        pointer = json.loads(Path(command[command.index("--configfile") + 1]).read_text())
        assert pointer["read_from"] == [str(Path(name).absolute()) for name in configs]
    assert command[command.index("--snakefile") + 2 :] == passed.split()


def test_a_bare_run_takes_the_config_that_init_wrote_and_not_the_demo(command_for):
    CliRunner().invoke(app, ["init"])
    assert command_for("-n") == command_for("study.yaml -n")
    assert "--configfile" in command_for("-n")


def test_a_profile_by_name_is_ours_unless_the_user_has_one(tmp_path, command_for):
    ours = Path(command_for("--profile=slurm")[-1])
    assert "executor: slurm" in (ours / "config.yaml").read_text()
    (tmp_path / "settings/snakemake/slurm").mkdir(parents=True)
    (tmp_path / "settings/snakemake/slurm/config.yaml").touch()
    assert command_for("--profile slurm")[-1] == "slurm"


def test_caches_move_to_the_working_directory_only_if_the_home_cannot_take_them(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home" / ".cache"))
    assert environment()["XDG_CACHE_HOME"] == str(tmp_path / "home" / ".cache")
    (tmp_path / "home").touch()
    assert environment()["XDG_CACHE_HOME"] == str(Path.cwd() / ".snakemake" / "cache")


def test_python_runs_the_same_workflow_from_a_dict(finished, corpus, capsys):
    settings = runs.study(corpus, output=finished / "out")
    results = hmmdiv.run_study(settings, cores=1)
    assert "Nothing to be done" in capsys.readouterr().err
    assert results.groups == ["6", "12"]


def test_python_raises_the_cause_of_a_failed_run(corpus):
    with pytest.raises(hmmdiv.InputError, match=r"^corpus.path: gone does not exist"):
        hmmdiv.run_study([runs.study(corpus), {"corpus": {"path": Path("gone")}}])
