"""What the cache holds: damaged files, the work that is left, and what no result needs."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from entronet.core.errors import InputError, a_few, counted
from entronet.core.files import read_json, remove
from entronet.workflow.driver import take_over
from entronet.workflow.receipts import jobs_done, remove_damaged
from entronet.workflow.results import NEEDS, changed_files, is_ours, own_files
from entronet.workflow.stages import all_stages
from entronet.workflow.tasks import Plan, Task, stamp


def discard_damaged(plan: Plan, folder: Path) -> Iterator[str]:
    """Make it true that a file that exists is up to date, and say what was wrong.

    A result that is not whole loses its stamp. The cache is read only for the results
    that have to be made, so a run with nothing to do reads no more than its results.
    """
    needed: dict[str, Task] = {}
    for result, key in plan.results.items():
        path = folder / stamp(result, key)
        if path.exists() and (changed := changed_files(path.parent)):
            yield f"Missing, damaged or changed in {path.parent}, so made again: {a_few(changed)}."
            path.unlink()
        if not (path.exists() and own_files(path.parent)):
            path.unlink(missing_ok=True)
            needed |= {task.key: task for task in plan.before(key)}
    for task in needed.values():
        yield from remove_damaged(folder / task.folder)


def work_left(plan: Plan, folder: Path) -> list[tuple[Task, int]]:
    """The tasks that a run would go through, with their jobs."""
    left: dict[str, tuple[Task, int]] = {}

    def visit(task: Task) -> None:
        done = jobs_done(folder / task.folder, task.chunks)
        if done < task.chunks and task.key not in left:
            for key in task.reads:
                visit(plan.tasks[key])
            left[task.key] = task, task.chunks - done

    for result, key in plan.results.items():
        if not (folder / stamp(result, key)).exists():
            visit(plan.tasks[key])
    return list(left.values())


def estimate(left: list[tuple[Task, int]]) -> list[str]:
    """A table of jobs by stage, for a dry run."""
    by_name: dict[str, list[Task]] = defaultdict(list)
    for task, count in left:
        by_name[task.name] += [task] * count
    every = [job for jobs in by_name.values() for job in jobs]
    lines = [f"{'Stage':<14}{'Jobs':>6}{'Core time':>12}{'Memory a job':>15}{'Disk':>11}"]
    for name, jobs in (by_name | {"Total": every}).items():
        seconds, disk = sum(job.seconds for job in jobs), sum(job.disk_mb for job in jobs)
        memory = _size(max(job.memory_mb for job in jobs))
        lines.append(f"{name:<14}{len(jobs):>6,}{_time(seconds):>12}{memory:>15}{_size(disk):>11}")
    return [*lines, "Rough estimates, for dense data and before filtering."]


def clean(folder: Path, *, dry_run: bool) -> Iterable[str]:
    """Remove the entries that no result came from, and say what they were."""
    if not (folder / "cache").is_dir():
        yield f"There is no cache in {folder.absolute()}."
        return
    if not dry_run:
        take_over(folder)
    needed = {folder / stage for stage in _needed(folder / "results")}
    total = 0.0
    for name in [*all_stages(), "plan"]:
        entries = (folder / "cache" / name).glob("*")
        unused = [e for e in entries if re.fullmatch("[0-9a-f]{16}", e.name) and e not in needed]
        size = sum(file.stat().st_size for entry in unused for file in entry.rglob("*")) / 1e6
        total += size
        if unused:
            yield f"cache/{name}: {counted(len(unused), 'unused folder')}, {_size(size)}"
        for entry in [] if dry_run else unused:
            for path in [entry, *(folder / "logs" / name).glob(f"{entry.name}*")]:
                remove(path)
    kept = counted(sum(path.is_dir() for path in needed), "folder")
    yield f"{'Would free' if dry_run else 'Freed'} {_size(total)}. The results need {kept}."


def _needed(results: Path) -> Iterator[str]:
    """The cache entries that the results came from. Only a `*` follows symbolic links."""
    for result in {*results.glob("*"), *results.glob("*/*"), *results.glob("**")}:
        if result.is_dir() and is_ours(result):
            record = read_json(result / NEEDS)
            if "stages" not in record and NEEDS in own_files(result):
                raise InputError(
                    f"{result / NEEDS} is missing or damaged, so what that result needs is not "
                    "known. Run it again, or move it out of results/."
                )
            yield from record.get("stages", [])


def _time(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def _size(megabytes: float) -> str:
    return f"{megabytes:.0f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
