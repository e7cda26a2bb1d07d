"""Start Snakemake, and turn its events into a progress bar and a cause of failure."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from entronet.core.errors import InputError
from entronet.core.threads import available_cpus
from entronet.workflow.job import ERROR, NOTE
from entronet.workflow.stages import PIPELINE, all_stages
from entronet.workflow.tasks import Plan

Event = dict[str, Any]


@contextmanager
def standing_by(options: Sequence[str]) -> Iterator[subprocess.Popen[str]]:
    """A Snakemake that waits for `launch`. With options of the user's own, its output is shown."""
    command = [sys.executable, "-P", "-m", "entronet.workflow.standby", str(os.getpid())]
    output: Any = {} if options else {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, stdin=subprocess.PIPE, errors="replace", **output) as snakemake:
        try:
            yield snakemake
        finally:
            snakemake.kill()


def launch(
    snakemake: subprocess.Popen[str],
    plan: Plan,
    folder: Path,
    cores: int | None,
    options: Sequence[str],
    target: str = "all",
    *,
    slurm: bool = False,
) -> None:
    """Run the workflow in `folder`."""
    from entronet.workflow.cache import work_left

    arguments = [target, "-s", str(PIPELINE / "Snakefile")]
    arguments += ["--workflow-profile", str(PIPELINE / "profiles" / "default")]
    if slurm:
        if not shutil.which("sbatch"):
            raise InputError("--slurm needs sbatch. Run the command on the cluster's login node.")
        arguments += ["--profile", str(PIPELINE / "profiles" / "slurm")]
        arguments += ["--max-threads", str(cores or 1)]
        arguments += ["--jobs", str(plan.slurm["jobs"])] if plan.slurm.get("jobs") else []
    else:
        arguments += ["--cores", str(cores or available_cpus())]
        if not options and (cores or available_cpus()) == available_cpus():
            plan = replace(plan, cpus=available_cpus())
    if snakemake.stdout:
        arguments += ["--logger", "entronet"]
    order = {
        "folder": str(folder),
        "plan": str(plan.save(folder)),
        "arguments": [*arguments, *options],
        "forks": not options,  # those may ask for conda or a container
        "is_long": any(all_stages()[task.name].chunked for task, _ in work_left(plan, folder)),
    }
    try:
        print(json.dumps(order), file=snakemake.stdin, flush=True)
        output, failure = _follow(snakemake.stdout) if snakemake.stdout else ("", None)
        snakemake.wait()
    except KeyboardInterrupt:
        snakemake.send_signal(signal.SIGINT)
        snakemake.communicate()  # it cancels its jobs first
        raise InputError("Interrupted. The same command resumes the run.") from None
    if snakemake.returncode and options:
        sys.exit(snakemake.returncode)
    if snakemake.returncode:
        raise InputError(_cause(output, failure, folder))


def _follow(lines: Iterable[str]) -> tuple[str, Event | None]:
    """Show the progress. Returns Snakemake's text, and the event of the last job that failed."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    from snakemake_logger_plugin_entronet import EVENT

    console, output, failure = Console(stderr=True), [], None
    columns = TextColumn("{task.description:<12}"), BarColumn(), MofNCompleteColumn()
    with Progress(
        *columns,
        TimeElapsedColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
    ) as progress:
        task = progress.add_task("planning", total=None)
        for line in lines:
            text, _, event = line.partition(EVENT)
            output.append(text)
            if text.startswith(NOTE):
                print(text.removeprefix(NOTE), end="", flush=True)
            match json.loads(event or "null"):
                case {"log": _} as failed:
                    failure = failed
                case {"rule_name": rule}:
                    progress.update(task, description=rule.replace("_", " "))
                case {"done": done, "total": total}:
                    progress.update(task, completed=done, total=total)
    return "".join(output), failure


def _cause(output: str, failure: Event | None, folder: Path) -> str:
    """Why the last job failed and where its log is, or else the end of Snakemake's output."""
    log = folder / "logs" / "entronet" / "snakemake.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(output)
    if "No space left" in output or shutil.disk_usage(folder).free < 2**16:
        return f"The disk of {folder.absolute()} is full. Make room, and the same command resumes."
    messages = re.findall(f"^{ERROR}(.*)", output, re.M)
    if failure:
        paths, said = [folder / path for path in failure["log"]], failure["rule_msg"] or ""
        texts = [path.read_text(errors="replace") for path in paths if path.is_file()]
        messages = re.findall(f"^{ERROR}(.*)", "".join(texts[:1]), re.M) or [
            f"The {failure['rule_name']} job failed: {_last_words(said, texts)}"
        ]
        messages.append(f"Log: {', '.join(str(p) for p in paths if p.is_file()) or log}")
    if messages:
        return "\n".join(messages)
    ending = "\n".join(output.splitlines()[-15:])
    return f"The workflow failed. {log} has its output, which ends:\n{ending}"


def _last_words(failure: str, logs: list[str]) -> str:
    """From SLURM if it ended the job, or else from the job."""
    if re.search("says TIMEOUT|DUE TO TIME LIMIT", "\n".join([failure, *logs])):
        return "it ran out of time. Raise chunks or slurm.time, or choose another slurm.partition."
    for pattern in (
        r"error message was '(.*?)'\.$",
        r"(?:slurmstepd[\w-]*|sbatch): error: ([^\n]*)",
        r"submission failed with exception: (.*?)For further",
    ):
        if said := re.search(pattern, "\n".join([failure, *logs]), re.M | re.S):
            return " ".join(said[1].split())
    own = "".join(logs[:1]).strip().splitlines()
    if own:
        return own[-1]
    cause = re.search(r"Cause: (.*)", failure)
    return cause[1] if cause else "it was killed, perhaps for lack of memory."
