"""Stands in for SLURM's, PBS's and SGE's commands: `python stand_in_scheduler.py FOLDER NAME ...`.

Each job runs as a process of its own. FOLDER keeps N.json, the submission, and N.state. The first
job that trains group 6 is killed once its stage has started, as a pre-empted job would be. Jobs
with the text of FOLDER/loses in their scripts leave the queue without starting.
"""

import itertools
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

COMMANDS = ("sbatch", "srun", "sacct", "squeue", "sacctmgr", "sinfo", "scontrol", "qsub", "qstat")
VICTIM = "train:experiment=6"
VICTIMS_LOG = Path("out/logs/train/default/6.log")


def submit(folder, arguments, script):
    for number in itertools.count(1):
        try:
            with (folder / f"{number}.json").open("x") as submission:
                json.dump({"arguments": arguments, "script": script}, submission)
            break
        except FileExistsError:
            continue
    with (folder / f"{number}.out").open("w") as output:
        command = [sys.executable, __file__, folder, "node", str(number)]
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    print(number)


def node(folder, number):
    script = json.loads((folder / f"{number}.json").read_text())["script"]
    if (folder / "loses").exists() and (folder / "loses").read_text() in script:
        script = "true"
    environment = os.environ | {"SLURM_JOB_ID": number}
    job = subprocess.Popen(["sh", "-c", script], env=environment, start_new_session=True)
    if VICTIM in script and not (folder / "killed").exists():
        (folder / "killed").touch()
        while not VICTIMS_LOG.exists() and job.poll() is None:
            time.sleep(0.01)
        os.killpg(job.pid, signal.SIGKILL)
    (folder / f"{number}.ended").write_text("FAILED" if job.wait() else "COMPLETED")
    (folder / f"{number}.ended").rename(folder / f"{number}.state")


def state(folder, number):
    path = folder / f"{number}.state"
    return path.read_text() if path.exists() else "RUNNING"


def main(folder, name, *arguments):
    (folder / f"{name}.called").touch()
    if name == "sbatch":
        submit(folder, arguments[:-1], arguments[-1].removeprefix("--wrap="))
    elif name == "qsub":
        submit(folder, arguments[:-1], Path(arguments[-1]).read_text())
    elif name == "node":
        node(folder, *arguments)
    elif name == "srun":
        command = list(itertools.dropwhile(lambda word: word.startswith("-"), arguments))
        os.execvp(command[0], command)
    elif name in ("sacct", "squeue") and "-j" not in arguments:
        for submission in folder.glob("*.json"):
            print(f"{submission.stem}|{state(folder, submission.stem)}")
    elif name == "scontrol":
        print("MinJobAge = 300 sec")
    elif name == "sacctmgr":
        print("speech")
    elif name == "qstat" and state(folder, arguments[-1]) != "RUNNING":
        sys.exit(f"qstat: Unknown Job Id {arguments[-1]}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
