"""The samples, and the values in them, from which the page's script draws its plots."""

from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from entronet.analysis.groups import group_members
from entronet.analysis.tables import rows_of
from entronet.analysis.titles import trait_in_words
from entronet.core.arrays import Floats, Integers
from entronet.core.characteristics import as_numbers
from entronet.network.edges import places_in_groups
from entronet.report.colourings import colourings, levels_of
from entronet.report.findings import Findings
from entronet.report.packing import packed, packed_rows
from entronet.report.summary import Run

MOST_SAMPLES, MOST_VALUES, MOST_COLOURINGS = 2000, 4_500_000, 40
SETS = 4
"""The gene sets that are shown for a module."""
NEITHER = 2
"""The group of a sample that a contrast leaves out."""


def views_data(run: Run, found: Findings) -> dict[str, Any]:
    """Of many samples the page holds some, and of many genes their expression in fewer still."""
    dataset, answer = run.dataset, run.answer
    group = np.full(len(dataset.samples), NEITHER)
    if answer.changes:
        for at, members in enumerate(group_members(dataset, run.choices["contrast"]).values()):
            group[members] = at
    is_outlier = np.isin(dataset.samples, dataset.outliers)
    wanted = _in_turns(np.where(is_outlier, NEITHER + 1, group))[:MOST_SAMPLES]
    held, measured = np.sort(wanted), np.sort(wanted[: MOST_VALUES // len(dataset.features)])
    labelled = list(colourings(answer.samples).items())[:MOST_COLOURINGS]
    ways = [_colouring(trait_in_words(name), labels, held) for name, labels in labelled]
    if found.groups:
        levels = [*found.groups, "neither"][: group.max() + 1]
        contrast = {"name": " against ".join(found.groups), "levels": levels, "isContrast": True}
        ways.append(contrast | {"codes": packed(group[held])})
    titles = dataset.characteristics.get("title")
    rows = [answer.regulons.names.index(name) for name in found.active]
    return {
        "samples": [dataset.samples[at] for at in held],
        "allSamples": len(dataset.samples),
        "titles": titles and [titles[at] for at in held],
        "outliers": packed(is_outlier[held]),
        "colourings": ways,
        "components": [packed(row[held]) for row in answer.samples.scores],
        "shares": packed(answer.samples.shares),
        "measured": packed(np.searchsorted(held, measured)),
        "expression": packed_rows(dataset.values[dataset.sources_first()[0]].take(measured, 1)),
        "activity": packed_rows(answer.regulons.activity[rows][:, held]),
        "eigengenes": packed_rows(answer.modules.eigengenes[:, held]),
        "moduleOfGenes": packed(answer.modules.of_genes),
        "membership": packed(answer.modules.membership),
        "modules": _modules(run),
    }


def _in_turns(group: Integers) -> Integers:
    """All samples in a random order in which the groups take turns, so that none is left out."""
    shuffled = np.random.default_rng(0).permutation(len(group))
    return shuffled[np.argsort(places_in_groups(group[shuffled]), kind="stable")]


def _colouring(name: str, labels: list[str], held: Integers) -> dict[str, Any]:
    if (numbers := as_numbers(labels)) is not None:
        return {"name": name, "numbers": packed(numbers[held])}
    levels = levels_of(labels)
    codes = np.array([levels.index(labels[at]) for at in held])
    return {"name": name, "levels": levels, "codes": packed(codes)}


def _modules(run: Run) -> list[dict[str, Any]]:
    modules, changes = run.answer.modules, run.answer.changes
    described = [
        {title: row[title] for title in ("module", "name", "genes", "hubs", "follows")}
        | {"place": place, "sets": []}
        for row, place in zip(rows_of(modules.table), _places(modules.eigengenes), strict=True)
    ]
    for row in rows_of(modules.enrichment):
        if len(sets := described[row["module"] - 1]["sets"]) < SETS:
            sets.append({title: row[title] for title in ("set", "shared", "q")})
    for row in rows_of(changes.modules) if changes else []:
        is_significant = row["q"] <= run.settings["network"]["fdr"]
        higher = int(row["score"] < 0) if is_significant else None
        described[row["module"] - 1] |= {"higherIn": higher, "q": row["q"]}
    return described


def _places(eigengenes: Floats) -> list[list[float]]:
    """Two coordinates in which modules lie close if their eigengenes are alike."""
    if len(eigengenes) < 3:
        return [[at, 0] for at in range(len(eigengenes))]
    centred = eigengenes - eigengenes.mean(axis=0)
    with threadpool_limits(1):  # the sums of BLAS differ with its threads
        axes = np.linalg.eigh(centred @ centred.T)[1]
    return [[round(float(x), 3), round(float(y), 3)] for x, y in axes[:, :-3:-1]]
