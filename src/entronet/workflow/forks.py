"""Run the stages' scripts as forks of one process that has their libraries loaded.

Starting Python, NumPy and Numba anew was over half of a small run. The server is forked before
Snakemake is imported, so it has no other threads, and each job still gets a process of its own.
"""

import gc
import os
import runpy
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from importlib import import_module
from itertools import count
from multiprocessing import get_context
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import Any

from entronet.workflow.receipts import installed

_SHARED = (
    "numba",
    "entronet.information.kernels.ready",
    "entronet.io.lines",
    "xopen",
    "matplotlib",
    "matplotlib.axes",
    "matplotlib.backends.backend_svg",
    "entronet.report.evidence",
)


def _warming() -> Iterator[object]:
    """Load what a long run's jobs need, while its first stages leave a core idle.

    A job cannot start during a step, so the steps are short.
    """
    yield from map(import_module, _SHARED)
    yield from import_module("entronet.report.pages").templates_of_report()
    yield installed()


class Forks:
    """The server, as the process that made it sees it."""

    def __init__(self) -> None:
        self._pipe, theirs = Pipe()
        self._server = os.fork()
        if not self._server:
            try:
                self._pipe.close()
                _serve(theirs)
            finally:
                os._exit(0)
        theirs.close()
        self._running: dict[int, Future[int]] = {}
        self._numbers, self._lock = count(), threading.Lock()
        threading.Thread(target=self._collect, daemon=True).start()

    def prepare_for_many(self) -> None:
        """Have the server load the libraries that are worth it only for several jobs."""
        self._pipe.send(None)

    def run(self, arguments: list[str], log: str) -> int:
        """Run a script with its arguments, and return its exit code."""
        ended: Future[int] = Future()
        with self._lock:
            self._running[number := next(self._numbers)] = ended
            self._pipe.send((number, Path.cwd(), arguments, log))
        return ended.result()

    def close(self) -> None:
        """End the server. Once it is waited for, its jobs count in this process's use of memory."""
        os.kill(self._server, signal.SIGKILL)
        os.waitpid(self._server, 0)

    def _collect(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                number, code = self._pipe.recv()
                self._running.pop(number).set_result(code)
        with self._lock:  # the server was killed, and its jobs end with it
            self._pipe.close()
            for ended in self._running.values():
                ended.set_result(-signal.SIGKILL)


def _serve(pipe: Connection) -> None:
    """Until the pipe is closed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs: dict[int, tuple[int, Any]] = {}
    steps, is_warming = _warming(), False
    while True:
        if not (ready := wait([pipe, *jobs], timeout=0 if is_warming else None)):
            is_warming = next(steps, StopIteration) is not StopIteration
            gc.freeze()  # a fork that collects garbage would copy every page
        for each in ready:
            if isinstance(each, int):
                number, job = jobs.pop(each)
                job.join()
                pipe.send((number, job.exitcode))
            elif (request := pipe.recv()) is None:
                is_warming = True
            else:
                job = get_context("fork").Process(target=_run_script, args=request[1:])
                job.start()
                jobs[job.sentinel] = request[0], job


def _run_script(folder: Path, arguments: list[str], log: str) -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.chdir(folder)
    os.dup2(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666), sys.stderr.fileno())
    sys.argv = arguments
    runpy.run_path(arguments[0], run_name="__main__")
