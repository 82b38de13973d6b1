import subprocess
import sys
import tomllib
from pathlib import Path

from ruamel.yaml import YAML
from typer.testing import CliRunner

import hmmdiv
from hmmdiv.cli import app

ROOT = Path(__file__).parents[1]


def test_the_package_the_command_and_the_citation_give_the_projects_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert hmmdiv.__version__ == version
    assert CliRunner().invoke(app, ["--version"]).stdout == f"hmmdiv {version}\n"
    assert YAML().load(ROOT / "CITATION.cff")["version"] == version


def test_the_command_line_starts_without_numpy():
    # That keeps --help quick, and lets `main` set BLAS's threads before BLAS reads them.
    program = "import sys, hmmdiv.cli; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "False\n"
