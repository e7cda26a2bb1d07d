"""Snakemake, imported while the plan is made. Its arguments then come on standard input."""

import json
import os
import signal
import sys
import threading

from entronet.workflow.job import end_with
from entronet.workflow.stages import PLAN_VARIABLE


def _interrupt_once(*_: object) -> None:
    """Ctrl-C comes from the terminal and from `launch`. A second must not end the clean-up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


if __name__ == "__main__":
    end_with(int(sys.argv.pop()))
    from snakemake.cli import main

    folder, os.environ[PLAN_VARIABLE], *sys.argv[1:] = json.loads(sys.stdin.readline())
    os.chdir(folder)
    signal.signal(signal.SIGINT, _interrupt_once)
    try:
        main()
    finally:
        # A timer of Snakemake's scheduler would keep the process for another second.
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):
                thread.cancel()
