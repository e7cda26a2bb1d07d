"""Find a split dataset's groups while planning, so that a dry run shows every job."""

import json
from collections.abc import Mapping
from pathlib import Path

from entronet.errors import MIN_SAMPLES, InputError, a_few
from entronet.files import write_text
from entronet.settings import Source


def group_sizes(source: Source, files: Mapping[str, Path], record: Path) -> dict[str, int]:
    """The samples in each group, and under "" those in none. `record` keeps them for next time."""
    if not record.exists():
        from entronet.prepare.samples import groups, select_samples
        from entronet.readers import read_files

        dataset = select_samples(
            read_files(files, source.platform, source.transpose), source.select
        )
        sizes = {name: len(some) for name, some in groups(dataset, source.split_by or "").items()}
        record.parent.mkdir(parents=True, exist_ok=True)
        write_text(record, json.dumps(sizes | {"": len(dataset.samples) - sum(sizes.values())}))
    found: dict[str, int] = json.loads(record.read_text())
    if all(size < MIN_SAMPLES for name, size in found.items() if name):
        sizes_shown = a_few(f"{name}: {size}" for name, size in found.items() if name)
        raise InputError(f"No group by {source.split_by} has {MIN_SAMPLES} samples: {sizes_shown}.")
    return found
