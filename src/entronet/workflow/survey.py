"""Read a dataset while planning, so that a dry run shows every job and its size."""

import json
import subprocess
from pathlib import Path

from entronet.core.errors import MIN_SAMPLES, InputError, a_few
from entronet.core.outline import Outline
from entronet.settings.model import Source
from entronet.workflow.job import ERROR, Job
from entronet.workflow.receipts import remove_damaged
from entronet.workflow.stages import Stage


def outline(read: Stage, folder: Path) -> tuple[Outline, list[str]]:
    """Run the read stage, unless the cache has it, and return its outline and notes for the user.

    Its own process gives the memory back.
    """
    place = folder / read.folder
    outputs = {"dataset": place / "dataset.npz", "outline": place / "outline.json"}
    notes = remove_damaged(place, outputs["outline"].name)
    if not all(path.exists() for path in outputs.values()):
        place.mkdir(parents=True, exist_ok=True)
        files = ({k: [str(v)] for k, v in paths.items()} for paths in (read.files, outputs))
        job = Job(next(files), next(files), read.settings)
        done = subprocess.run(job.command("read"), stderr=subprocess.PIPE, text=True)
        if done.returncode:
            cause = done.stderr.replace(ERROR, "").strip()
            raise InputError(cause or "Reading was killed. It may have run out of memory.")
    found = json.loads(outputs["outline"].read_text())
    notes += [f"Warning: {warning}" for warning in found.pop("warnings")]
    return Outline(**found), notes


def group_sizes(found: Outline, source: Source) -> dict[str, int]:
    """The chosen samples in each group, and under "" those in none."""
    if not (source.select or source.split_by or source.samples):
        return {"": len(found.samples)}
    import numpy as np

    from entronet.core.dataset import Dataset
    from entronet.prepare.samples import groups, select_samples

    described = {"characteristics": found.characteristics, "wanted_samples": found.wanted_samples}
    empty = Dataset(np.empty((0, len(found.samples))), [], found.samples, **described)  # type: ignore[arg-type]
    chosen = select_samples(empty, source.select)
    if not source.split_by:
        return {"": len(chosen.samples)}
    sizes = {name: len(some) for name, some in groups(chosen, source.split_by).items()}
    if all(size < MIN_SAMPLES for size in sizes.values()):
        shown = a_few(f"{name}: {size}" for name, size in sizes.items())
        raise InputError(f"No group by {source.split_by} has {MIN_SAMPLES} samples: {shown}.")
    return sizes | {"": len(chosen.samples) - sum(sizes.values())}
