"""`python -m hmmdiv.stages STAGE JOB [THREADS]` calls that module's `run` with the JSON in JOB."""

import importlib
import inspect
import json
import os
import sys

from pydantic import validate_call

from hmmdiv.errors import InputError


def main(stage: str, job: str, threads: str = "1") -> None:
    """Run one stage. A fault in the user's input ends it with the message alone."""
    # BLAS rounds differently on several threads, so stages run their own threads over fixed
    # chunks. The libraries read these variables when the stage imports them.
    for library in ("OPENBLAS_NUM", "MKL_NUM", "OMP_NUM", "VECLIB_MAXIMUM"):
        os.environ[f"{library}_THREADS"] = "1"
    arguments = json.loads(job)
    run = importlib.import_module(f"hmmdiv.stages.{stage}").run
    if "threads" in inspect.signature(run).parameters:
        arguments["threads"] = threads
    try:
        validate_call(run)(**arguments)
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")


if __name__ == "__main__":
    main(*sys.argv[1:])
