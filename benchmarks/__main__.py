"""Measure hmmdiv beside its peers, and print every result saved in the work folder."""

import argparse
import importlib
import os
import sys
import traceback
from pathlib import Path

from benchmarks import table
from benchmarks.processes import cpu_so_far
from benchmarks.setting import ROOT, Setting

NEEDS = {
    "study": ("corpus", "htk", "htk_study"),
    "best": ("corpus",),
    "kaldi": ("corpus", "kaldi", "kaldi_recipes"),
    "features": ("corpus",),
    "one_hmm": (),
    "divergence": (),
    "startup": ("corpus",),
    "cores": ("corpus",),
    "scale": ("corpus",),
    "long_recording": ("corpus",),
    "untuned": ("corpus", "htk"),
    "kernel": (),
}
"""The parts, in the order of the table, and the options without which each cannot run."""

# Idle BLAS threads spin, which would be charged to whichever side uses them.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
AVX2 = {
    "NUMBA_CPU_NAME": "haswell",
    "NUMBA_CPU_FEATURES": "+avx2,+fma",
    "OPENBLAS_CORETYPE": "Haswell",
    "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
}


def main() -> None:
    """Run the chosen parts. One that fails does not stop the rest."""
    options = _options()
    # The libraries read these when a part first imports them, and child processes inherit them.
    os.environ.update(ONE_THREAD | (AVX2 if options.avx2 else {}))
    work = options.work / ("avx2" if options.avx2 else "native")
    work.mkdir(parents=True, exist_ok=True)
    setting = Setting(work, options)
    load, failed = os.getloadavg()[0], []
    for part in options.parts:
        print(f"Measuring {part}", file=sys.stderr)
        started = cpu_so_far()
        try:
            rows = list(importlib.import_module(f"benchmarks.parts.{part}").measure(setting))
        except Exception:
            traceback.print_exc()
            failed.append(part)
            continue
        table.save(work / f"{part}.json", rows, load)
        print(*map(table.line, rows), sep="\n", file=sys.stderr)
        print(f"{part} took {cpu_so_far() - started:.0f} s of CPU", file=sys.stderr)

    saved = [options.work / mode / f"{part}.json" for mode in ("native", "avx2") for part in NEEDS]
    markdown = table.markdown([path for path in saved if path.exists()])
    print(markdown)
    if options.write_docs:
        table.replace_in(ROOT / "docs" / "performance.md", markdown)
    if failed:
        sys.exit(f"These parts failed, and keep any earlier result: {', '.join(failed)}")


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", help=f"all, or any of: {', '.join(NEEDS)}. With none, only print")
    add("--corpus", type=_existing, help="speechocean762, or a part of it in the same layout")
    add("--groups", nargs="+", default=["6", "7", "8-10", "11-15", "18-99"], help="age ranges")
    add("--htk", type=_existing, help="the folder of HTK's programs")
    add("--htk-study", type=_existing, help="the script that runs the study with HTK")
    add("--keep-htk", action="store_true", help="reuse that script's last run, and say so")
    add("--kaldi", type=_existing, help="one folder with Kaldi's and OpenFst's programs")
    add("--kaldi-recipes", type=_existing, help="Kaldi's egs/wsj/s5")
    add("--avx2", action="store_true", help="do without AVX-512; give an HTK built to match")
    add("--work", type=Path, default=ROOT / "results" / "benchmarks", help="for files and results")
    add("--write-docs", action="store_true", help="put the table in docs/performance.md")
    options = parser.parse_args()
    options.work = options.work.resolve()
    if options.parts == ["all"]:
        options.parts = list(NEEDS)
    for part in options.parts:
        if part not in NEEDS:
            parser.error(f"there is no part {part}. Choose all, or from: {', '.join(NEEDS)}")
        if missing := [name for name in NEEDS[part] if getattr(options, name) is None]:
            parser.error(f"{part} needs --{' --'.join(missing).replace('_', '-')}")
    return options


def _existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).resolve()


if __name__ == "__main__":
    main()
