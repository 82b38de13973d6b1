from pathlib import Path

import pytest
from hypothesis import settings

from hmmdiv.parallel import start_blas_on_one_thread

# Tests call stages directly. BLAS's waiting threads would make them crawl on a busy machine.
start_blas_on_one_thread()

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def tiny():
    """HTK's output for six synthetic utterances."""
    return Path(__file__).parent / "data" / "htk-tiny"
