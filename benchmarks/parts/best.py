"""What the most accurate recipe costs."""

from collections.abc import Iterator
from statistics import mean

import yaml

from benchmarks.setting import ROOT, Setting
from benchmarks.table import Check, Row, duration
from benchmarks.workflow import Study, study_config
from hmmdiv.files.tsv import read_rows

CONFIG = ROOT / "config" / "best.yaml"


def measure(setting: Setting) -> Iterator[Row]:
    """config/best.yaml on the corpus and groups given. It has no peer and no target."""
    config = yaml.safe_load(CONFIG.read_text()) | study_config(setting)
    # This recipe has kernels of its own to compile.
    Study(setting.fresh("warm-up")).run(config | {"groups": setting.options.groups[:1]})
    study = Study(setting.fresh("best"))
    usage = study.run(config)
    rows = read_rows(study.results.tables / "iterations.tsv")
    final = {row["group"]: float(row["accuracy"]) for row in rows}
    check = Check(f"mean accuracy {mean(final.values()):.2f}")
    yield Row(
        f"Whole study, `best` recipe; {study.hours:.1f} hours", duration(usage.cpu), check=check
    )
