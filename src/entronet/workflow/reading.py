"""Read a dataset while planning, so that a dry run shows every job and its size."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import MIN_SAMPLES, InputError, a_few
from entronet.core.stage import STAGES
from entronet.io.read import Outline
from entronet.prepare.samples import groups, select_samples
from entronet.settings.source import Source
from entronet.workflow.job import ERROR
from entronet.workflow.receipts import receipts, remove_damaged
from entronet.workflow.stages import script_of
from entronet.workflow.tasks import Task


def read_now(read: Task, folder: Path) -> tuple[Outline, str, list[str]]:
    """Run the read stage, unless the cache has it. Its own process gives the memory back.

    Returns the dataset's outline, its checksum, and notes for the user.
    """
    place = folder / read.folder
    outputs = {name: folder / read.paths(name)[0] for name in STAGES[read.name].outputs}
    notes = remove_damaged(place, outputs["outline"].name)
    if not all(path.exists() for path in outputs.values()):
        place.mkdir(parents=True, exist_ok=True)
        values = read.settings | {"files": read.files}
        options = [f"--{name}={json.dumps(value)}" for name, value in values.items()]
        command = [sys.executable, "-P", script_of(read.name), *options, "--out", *outputs.values()]
        done = subprocess.run(list(map(str, command)), stderr=subprocess.PIPE, text=True)
        if done.returncode:
            cause = done.stderr.replace(ERROR, "").strip()
            raise InputError(cause or "Reading was killed. It may have run out of memory.")
    outline = Outline(**json.loads(outputs["outline"].read_text()))
    checksum = next(receipts(place)).checksums[outputs["dataset"].name]
    return outline, checksum, notes + [f"Warning: {warning}" for warning in outline.warnings]


def chosen_samples(found: Outline, source: Source) -> Dataset:
    """A dataset of no rows, with the samples that are selected."""
    described = {"characteristics": found.characteristics, "wanted_samples": found.wanted_samples}
    empty = Dataset(np.empty((0, len(found.samples))), [], found.samples, **described)  # type: ignore[arg-type]
    return select_samples(empty, source.select)


def group_sizes(found: Outline, source: Source) -> dict[str, int]:
    """The chosen samples in each group, and under "" those in none."""
    if not (source.select or source.split_by or source.samples):
        return {"": len(found.samples)}
    chosen = chosen_samples(found, source)
    if not source.split_by:
        return {"": len(chosen.samples)}
    sizes = {name: len(some) for name, some in groups(chosen, source.split_by).items()}
    if all(size < MIN_SAMPLES for size in sizes.values()):
        shown = a_few(f"{name}: {size}" for name, size in sizes.items())
        raise InputError(f"No group by {source.split_by} has {MIN_SAMPLES} samples: {shown}.")
    return sizes | {"": len(chosen.samples) - sum(sizes.values())}
