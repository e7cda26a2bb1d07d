"""Snakemake, imported while the plan is made. Its arguments then come on standard input."""

import gc
import json
import os
import signal
import sys


def _interrupt_once(*_: object) -> None:
    """Ctrl-C comes from the terminal and from `launch`. A second must not end the clean-up."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    raise KeyboardInterrupt


def _main(parent: int) -> bool:
    from entronet.workflow.forks import Forks
    from entronet.workflow.job import end_with
    from entronet.workflow.stages import all_stages
    from entronet.workflow.tasks import PLAN_VARIABLE

    all_stages()
    gc.freeze()
    forks = Forks()
    end_with(parent)
    gc.disable()  # imports make many objects, and no garbage
    from snakemake.cli import args_to_api, parse_args
    from snakemake.exceptions import print_exception

    from entronet.workflow.local import run_local_jobs_in

    gc.freeze()
    gc.enable()
    order = json.loads(sys.stdin.readline())
    os.environ[PLAN_VARIABLE], sys.argv[1:] = order["plan"], order["arguments"]
    os.chdir(order["folder"])
    signal.signal(signal.SIGINT, _interrupt_once)
    if order["forks"]:
        run_local_jobs_in(forks)
    if order["forks"] and order["is_long"]:
        forks.prepare_for_many()
    try:
        parser, settings = parse_args(order["arguments"])
        if not settings.executor:
            # The limit spares a cluster's queue. Its timer would keep this process for a second.
            settings.max_jobs_per_timespan = None
        return bool(args_to_api(settings, parser))
    except Exception as error:
        print_exception(error)
        return False
    finally:
        forks.close()


if __name__ == "__main__":
    succeeded = _main(int(sys.argv.pop()))
    gc.freeze()  # spares the exit a search through all of Snakemake
    sys.exit(not succeeded)
