"""What is paid before any work: imports, the dry run, and compiling."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.processes import run
from benchmarks.setting import ROOT, Setting
from benchmarks.table import Check, Row, deadline, duration
from benchmarks.workflow import SNAKEMAKE, Study, plain_study, short_config


def measure(setting: Setting) -> Iterator[Row]:
    """Waiting is what matters here, so commands are timed by the clock."""
    folder = setting.fresh("startup")
    command = Path(sys.executable).with_name("hmmdiv")
    yield deadline("`hmmdiv --help`, wall", _least_wall([command, "--help"], folder), 0.3)
    importing = _least_wall([sys.executable, "-c", "import hmmdiv"], folder)
    yield deadline("`import hmmdiv`, wall", importing, 0.3)

    (folder / "Snakefile").write_text('rule all:\n    output: touch("done")\n')
    own = _least_wall([*SNAKEMAKE, "--dry-run"], folder)
    study = plain_study(setting)
    for work, snakemake, place in (
        ("the demo", [*SNAKEMAKE, "--snakefile", ROOT / "Snakefile"], folder),
        (f"a finished study of {study.hours:.1f} hours", study.command, study.folder),
    ):
        added = _least_wall([*snakemake, "--dry-run"], place) - own
        row = deadline(f"Dry run of {work}, wall added to Snakemake's", added, 1)
        yield row._replace(peer=f"one empty rule {duration(own)}")
    yield _compilation(setting)


def _compilation(setting: Setting) -> Row:
    """A small study with an empty cache, less the same study with the cache that it left."""
    cache = setting.fresh("empty-cache")
    cold, warm = Study(setting.fresh("cold")), Study(setting.fresh("warm"))
    first, second = (
        study.run(short_config(setting), environment={"NUMBA_CACHE_DIR": str(cache)})
        for study in (cold, warm)
    )
    added = {job.stage: cold.cpu(job.stage) - warm.cpu(job.stage) for job in cold.jobs()}
    where = ", ".join(f"{stage} {cpu:.0f} s" for stage, cpu in added.items() if cpu > 1)
    check = Check(where, any(cache.iterdir()))
    return deadline("Compiling in the first run, all jobs", first.cpu - second.cpu, 30, check)


def _least_wall(command: Sequence[object], folder: Path) -> float:
    return min(run(command, folder).wall for _ in range(3))
