import os
import subprocess
import sys

import pytest

from hmmdiv.kernels import cache

KERNEL = """
import numpy as np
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
