import json
import sys
from pathlib import Path

import pytest

from hmmdiv.cli.run import snakemake_arguments, writable_cache


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "settings"))
    monkeypatch.setattr(sys.modules["hmmdiv.cli.run"], "find_spec", lambda _: True)


@pytest.mark.parametrize(
    ("typed", "configs", "passed"),
    [
        ("", [], ""),
        ("figures", [], "figures"),
        ("study.txt figures -n", ["study.txt"], "figures -n"),
        ("--cores 2 a.yaml b.YML", ["a.yaml", "b.YML"], "--cores 2"),
        ("--configfile=a.json -n", ["a.json"], "-n"),
        ("a.yaml --profile own.yaml --config x=b.yaml", ["a.yaml"], None),
    ],
)
def test_configs_are_found_wherever_they_are_typed_and_the_rest_passes(typed, configs, passed):
    arguments = snakemake_arguments(typed.split())
    named = json.loads(Path(arguments[1]).read_text())["read_from"] if configs else []
    assert named == [str(Path(name).absolute()) for name in configs]
    assert ("--configfile" in arguments) == bool(configs)
    rest = arguments[arguments.index("--snakefile") + 2 :]
    assert rest == (typed.split()[1:] if passed is None else passed.split())


@pytest.mark.parametrize(("typed", "added"), [("-n", True), ("-c1", False), ("--profile=x", False)])
def test_all_cores_are_used_unless_the_user_or_a_profile_decides(typed, added):
    assert ("all" in snakemake_arguments([typed])) == added


def test_a_profile_by_name_is_ours_unless_the_user_has_one(tmp_path):
    ours = Path(snakemake_arguments(["--profile=slurm"])[-1])
    assert "executor: slurm" in (ours / "config.yaml").read_text()
    (tmp_path / "settings/snakemake/slurm").mkdir(parents=True)
    (tmp_path / "settings/snakemake/slurm/config.yaml").touch()
    assert snakemake_arguments(["--profile", "slurm"])[-1] == "slurm"


def test_caches_move_to_the_working_directory_only_if_the_home_cannot_take_them(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home" / ".cache"))
    assert writable_cache() == {}
    (tmp_path / "home").touch()
    assert writable_cache() == {"XDG_CACHE_HOME": str(Path.cwd() / ".snakemake" / "cache")}
