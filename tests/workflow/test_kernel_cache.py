import os
import subprocess
import sys

import pytest
from numpy._core._multiarray_umath import __cpu_features__

from hmmdiv.files.tsv import read_rows
from hmmdiv.kernels import cache
from workflow import runs

KERNEL = """
from hmmdiv.kernels.compiled import kernel

@kernel
def double(x):
    return 2 * x

print(double(21), "loaded" if double.stats.cache_hits else "compiled")
"""


def start(folder, **environment):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(folder / "cache")} | environment
    command = [sys.executable, folder / "doubling.py"]
    return subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)


def printed(*processes):
    return [process.communicate()[0].strip() for process in processes]


def test_two_processors_that_compile_at_once_each_load_their_own_code(tmp_path):
    (tmp_path / "doubling.py").write_text(KERNEL)
    for outcome in ("42 compiled", "42 loaded"):
        nodes = start(tmp_path), start(tmp_path, NUMBA_CPU_NAME="generic")
        assert printed(*nodes) == [outcome, outcome]
    assert len(list((tmp_path / "cache" / "hmmdiv").iterdir())) == 2


@pytest.mark.slow
def test_an_edited_kernel_is_compiled_again_and_needs_no_writable_folder(tmp_path):
    (tmp_path / "doubling.py").write_text(KERNEL)
    assert printed(start(tmp_path)) == ["42 compiled"]
    (tmp_path / "doubling.py").write_text(KERNEL.replace("2 * x", "3 * x"))
    assert printed(start(tmp_path)) == ["63 compiled"]
    assert printed(start(tmp_path, NUMBA_CACHE_DIR=os.devnull)) == ["63 compiled"]


USER = """
import other
from hmmdiv.kernels.compiled import kernel
from other import STATICS, Pair, callee

@kernel
def total(pair: Pair):
    return STATICS + other.TABLE[0] + callee() + pair.first

print(total(Pair(10_000, 20_000)), "loaded" if total.stats.cache_hits else "compiled")
"""
OTHER = """
from collections import namedtuple
import numpy as np
from hmmdiv.kernels.compiled import kernel

STATICS, TABLE, INNER = 1, np.array([10]), 100
Pair = namedtuple("Pair", "first second")

@kernel
def callee():
    return INNER + 1000
"""


def test_a_kernel_is_compiled_again_when_anything_that_it_takes_from_another_module_changes(
    tmp_path,
):
    (tmp_path / "doubling.py").write_text(USER)
    other = OTHER
    for old, new, outcome in [
        ("", "", "11111 compiled"),
        ("import numpy", "UNUSED = 0\nimport numpy", "11111 loaded"),
        ("= 1,", "= 2,", "11112 compiled"),
        ("[10]", "[20]", "11122 compiled"),
        (", 100", ", 200", "11222 compiled"),
        ("+ 1000", "+ 2000", "12222 compiled"),
        ("first second", "second first", "22222 compiled"),
    ]:
        other = other.replace(old, new)
        (tmp_path / "other.py").write_text(other)
        assert printed(start(tmp_path, PYTHONDONTWRITEBYTECODE="1")) == [outcome]


def test_entries_go_to_the_first_writable_folder_and_damaged_ones_are_ignored(
    tmp_path, monkeypatch
):
    # Permissions do not bind root, but nobody can write under a file.
    (tmp_path / "install").touch()
    monkeypatch.setattr(cache, "folders", lambda: [tmp_path / "install" / "a", tmp_path / "home"])
    assert cache.write("entry", b"code")
    assert cache.read("entry") == b"code"
    (tmp_path / "home" / "entry").write_bytes((tmp_path / "home" / "entry").read_bytes()[:-1])
    assert cache.read("entry") is None


@pytest.mark.slow
@pytest.mark.skipif(not __cpu_features__.get("AVX2"), reason="needs a processor with AVX2")
def test_another_processor_type_agrees_within_the_stated_tolerance(first_run, corpus, tmp_path):
    runs.save(tmp_path, runs.study(corpus))
    older = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "", "OPENBLAS_CORETYPE": "Haswell"}
    runs.snakemake(tmp_path, "out/tables/summary.txt", environment=older)
    outputs = (first_run.output, tmp_path / "out")
    for native, other in zip(
        *(read_rows(o / "tables/iterations.tsv") for o in outputs), strict=True
    ):
        for column, tolerance in (("log_likelihood", {"abs": 0.002}), ("gadd", {"rel": 0.005})):
            assert float(other[column]) == pytest.approx(float(native[column]), **tolerance)
