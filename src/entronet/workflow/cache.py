"""What the cache holds: the work that is left, and the entries that no result needs."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from entronet.errors import counted
from entronet.files import remove
from entronet.workflow.driver import take_over
from entronet.workflow.plan import CODE
from entronet.workflow.publish import NEEDS
from entronet.workflow.stages import Plan, Stage, is_whole, stamp


def work_left(plan: Plan, folder: Path) -> list[tuple[Stage, int]]:
    """The stages that a run would go through, with their jobs."""
    left: dict[str, tuple[Stage, int]] = {}

    def visit(stage: Stage) -> None:
        done = len(list((folder / stage.folder).glob(f"used.*-of-{stage.chunks}.json")))
        if done < stage.chunks and stage.key not in left:
            for key in stage.reads:
                visit(plan.stages[key])
            left[stage.key] = stage, stage.chunks - done

    for result, key in plan.results.items():
        if not is_whole(folder / stamp(result, key)):
            visit(plan.stages[key])
    return list(left.values())


def estimate(left: list[tuple[Stage, int]]) -> list[str]:
    """A table of jobs by stage, for a dry run."""
    by_name: dict[str, list[Stage]] = defaultdict(list)
    for stage, count in left:
        by_name[stage.name] += [stage] * count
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
    records = (json.loads(path.read_text()) for path in (folder / "results").rglob(NEEDS))
    needed = {folder / stage for record in records for stage in record["stages"]}
    total = 0.0
    for name in [*CODE, "plan"]:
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


def _time(seconds: float) -> str:
    if seconds < 120:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 7200 else f"{seconds / 3600:,.1f} h"


def _size(megabytes: float) -> str:
    return f"{megabytes:.0f} MB" if megabytes < 1000 else f"{megabytes / 1000:,.1f} GB"
