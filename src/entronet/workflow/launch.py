"""Start Snakemake, and turn what it prints into a progress bar."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from entronet.errors import InputError
from entronet.settings import Settings
from entronet.threads import available_cpus
from entronet.workflow.job import ERROR
from entronet.workflow.plan import PIPELINE


def launch(
    settings: Settings, folder: Path, cores: int | None, options: list[str], target: str = "all"
) -> int | None:
    """Run the workflow in `folder`, and return the number of jobs that it ran.

    With Snakemake options of the user's own, its output is shown as it is and nothing is counted.
    """
    folder = folder.absolute()
    (folder / "logs").mkdir(parents=True, exist_ok=True)
    # Jobs on other machines read the config too, so it lies in the shared folder.
    with tempfile.NamedTemporaryFile("w", dir=folder / "logs", suffix=".json") as config:
        config.write(json.dumps(settings.model_dump(mode="json")))
        config.flush()
        command = [sys.executable, "-P", "-m", "snakemake", target, "--configfile", config.name]
        command += ["--snakefile", str(PIPELINE / "Snakefile"), "--directory", str(folder)]
        command += ["--workflow-profile", str(PIPELINE / "profiles" / "default")]
        command += ["--cores", str(cores or available_cpus()), *options]
        if options:
            if status := subprocess.call(command):
                sys.exit(status)
            return None
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
        ) as snakemake:
            jobs, output = _follow(snakemake.stdout or [])
    if snakemake.returncode:
        raise InputError(_cause(output, folder / "logs" / "snakemake.log"))
    return jobs


def _follow(lines: Iterable[str]) -> tuple[int, list[str]]:
    console, output, done = Console(stderr=True), [], 0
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
            output.append(line)
            if match := re.match(r"total +(\d+)", line):
                progress.update(task, total=int(match[1]))
            elif match := re.match(r"(?:local)?rule (\w+):", line):
                progress.update(task, description=re.sub(r"_\d+$", "", match[1]).replace("_", " "))
            elif match := re.match(r"(\d+) of \d+ steps", line):
                done = int(match[1])
                progress.update(task, completed=done)
    return done, output


def _cause(output: list[str], log: Path) -> str:
    """The jobs' own messages, or else the end of Snakemake's."""
    log.write_text("".join(output))
    messages = [line.removeprefix(ERROR).rstrip() for line in output if line.startswith(ERROR)]
    if messages:
        return "\n".join(dict.fromkeys(messages))
    return (
        f"The workflow failed. {log} has its output, which ends:\n{''.join(output[-15:]).rstrip()}"
    )
