"""What `entronet inspect` prints about a dataset."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from entronet.core.dataset import CONTROL, Dataset
from entronet.core.errors import InputError, SeveralPlatformsError, counted
from entronet.io.fetch import locate
from entronet.io.readers.choices import Choices
from entronet.io.readers.files import read_files
from entronet.prepare.kinds import kind_of_values
from entronet.settings.model import Settings
from entronet.settings.source import Source

SHOWN = 8


def inspect(source: Source, settings: Settings) -> Iterator[str]:
    """Lines about each of the source's platforms."""
    try:
        files = locate(source, settings.geo)
        yield from _lines(read_files(files, Choices.of(settings.scope(source))))
    except SeveralPlatformsError as error:
        if source.platform:
            raise
        yield str(error)
        for platform in error.platforms:
            yield ""
            try:
                yield from inspect(source.model_copy(update={"platform": platform}), settings)
            except InputError as fault:
                yield f"{platform}: {fault}"


def _some_rows(dataset: Dataset) -> Dataset:
    """Enough of a sparse matrix to tell its kind of values, and all of another."""
    if not dataset.is_sparse:
        return dataset
    values: Any = dataset.values[:: len(dataset.features) // 200 + 1]
    return replace(dataset, values=values.toarray())


def _lines(dataset: Dataset) -> Iterator[str]:
    for name in ("accession", "title", "platform"):
        if dataset.about.get(name):
            yield f"{name.capitalize()}: {dataset.about[name]}"
    if dataset.organism:
        yield f"Organism: {dataset.organism}"
    some = _some_rows(dataset)
    missing = np.isnan(some.values).mean()
    shape = f"{counted(len(dataset.features), 'row')} by {counted(len(dataset.samples), 'sample')}"
    yield f"Matrix: {shape}, {missing:.1%} missing"
    if missing < 1:
        kind, reason = kind_of_values(some)
        yield f"Values: {kind.replace('_', ' ')}, as {reason}"
    if dataset.symbols is not None:
        genes = {some[0] for some in dataset.symbols if len(some) == 1} - {CONTROL}
        yield f"Genes: {len(genes):,}"
    yield from (f"  {step['action']}" for step in dataset.steps)
    yield from (f"Warning: {warning}" for warning in dataset.warnings)
    yield "Samples:"
    for key, values in dataset.sample_table.items():
        tally = Counter(value or "(unknown)" for value in values)
        if len(tally) == len(values) > SHOWN and key == "title":  # often a group and a number
            tally = Counter(re.sub(r"\d+", "*", value) for value in values)
        shown = [value if n == 1 else f"{value} ({n})" for value, n in tally.most_common(SHOWN)]
        more = f" | and {len(tally) - SHOWN:,} more" if len(tally) > SHOWN else ""
        yield f"  {key}: {' | '.join(shown)}{more}"
