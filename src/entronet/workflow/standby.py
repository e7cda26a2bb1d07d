"""Snakemake, imported while the plan is made. Its arguments then come on standard input."""

import json
import os
import signal
import sys

from entronet.workflow.job import end_with
from entronet.workflow.stages import all_stages
from entronet.workflow.tasks import PLAN_VARIABLE


def _interrupt_once(*_: object) -> None:
    """Ctrl-C comes from the terminal and from `launch`. A second must not end the clean-up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


if __name__ == "__main__":
    end_with(int(sys.argv.pop()))
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    all_stages()
    folder, os.environ[PLAN_VARIABLE], *sys.argv[1:] = json.loads(sys.stdin.readline())
    os.chdir(folder)
    signal.signal(signal.SIGINT, _interrupt_once)
    try:
        parser, settings = parse_args(sys.argv[1:])
        if not settings.executor:
            # The limit spares a cluster's queue. Its timer would keep this process for a second.
            settings.max_jobs_per_timespan = None
        sys.exit(not args_to_api(settings, parser))
    except Exception as error:
        print_exception(error)
        sys.exit(1)
