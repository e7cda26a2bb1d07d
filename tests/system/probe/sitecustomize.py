"""Loaded into each pairs job through PYTHONPATH, to record it, hold it up or make it too large."""

import fcntl
import os
import sys
import time
from pathlib import Path

if len(sys.orig_argv) > 3 and sys.orig_argv[2].endswith("pairs.py"):
    chunk = next(int(word[8:]) - 1 for word in sys.orig_argv if word.startswith("--chunk="))
    lock = Path(f"running-{chunk}").open("w")  # noqa: SIM115
    try:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        Path("ran-twice-at-once").touch()
    with Path(f"starts-{chunk}").open("a") as starts:
        starts.write(os.environ["SLURM_JOB_ID"] + "\n")
    if Path(f"swell-{chunk}").exists():
        ballast = b"x" * 700 * 2**20
        time.sleep(4)
    while Path(f"hold-{chunk}-{len(Path(starts.name).read_text().split())}").exists():
        time.sleep(0.2)
