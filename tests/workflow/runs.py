"""Runs the workflow as a user would, on a tiny synthetic study."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

from hmmdiv.kernels import cache

ROOT = Path(__file__).parents[2]
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
HMMDIV_RUN = [sys.executable, "-c", "from hmmdiv.cli import main; main()", "run"]


def study(corpus, **changes):
    return {
        "output": "out",
        "corpus": {
            "format": "table",
            "path": str(corpus / "corpus.tsv"),
            "lexicon": str(corpus / "lexicon.txt"),
        },
        "groups": [6, 12],
        "training": {"mixtures": [1, 1, 2]},
        "divergence": {"min_examples": 2},
    } | changes


def save(folder, settings, encoding="utf-8"):
    text = yaml.safe_dump(settings, allow_unicode=True)
    (folder / "study.yaml").write_text(text, encoding=encoding)


def run(command, folder, *arguments, succeeds=True, environment=None, **options):
    """All that the command printed."""
    done = subprocess.run(
        [*command, *map(str, arguments)],
        cwd=folder,
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=900,
        **options,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def hmmdiv_run(folder, *arguments, **options):
    return run(HMMDIV_RUN, folder, "study.yaml", *arguments, **options)


def snakemake(folder, *arguments, **options):
    return run(SNAKEMAKE, folder, *arguments, "--cores", 2, "--configfile", "study.yaml", **options)


def planned(folder, **options):
    """The rules that a dry run lists, of those that make results."""
    text = snakemake(folder, "--dry-run", **options)
    return set(re.findall(r"^(\w+) +\d+$", text, re.MULTILINE)) - {
        "all",
        "total",
        "compile_kernels",
    }


def tables(output):
    return {path.name: path.read_bytes() for path in (output / "tables").iterdir()}


def times(output, pattern="*"):
    files = (path for path in output.rglob(pattern) if path.is_file())
    return {path: path.stat().st_mtime_ns for path in files}


def edited_package(folder, file, old, new):
    """The environment for an install of hmmdiv with one edit, which shares the compiled kernels."""
    package = folder / "site" / "hmmdiv"
    shutil.copytree(ROOT / "src" / "hmmdiv", package, ignore=shutil.ignore_patterns("compiled"))
    for name in ("workflow", "config"):
        shutil.copytree(ROOT / name, package / name)
    if cache.folders()[0].is_dir():
        (package / "kernels" / "__pycache__").mkdir(exist_ok=True)
        (package / "kernels" / "__pycache__" / "compiled").symlink_to(cache.folders()[0])
    text = (package / file).read_text(encoding="utf-8")
    assert old in text
    (package / file).write_text(text.replace(old, new), encoding="utf-8")
    return {"PYTHONPATH": str(package.parent)}
