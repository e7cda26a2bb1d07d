"""The data that the page's explorer needs, within a fixed size."""

from base64 import b64encode
from typing import Any

import numpy as np
from numpy.typing import NDArray

from entronet.core.arrays import MISSING, columns
from entronet.network.edges import Network, degrees, place_at_gene
from entronet.ranking import Ranking
from entronet.report.summary import Run
from entronet.settings.labels import NAMES

MOST_PAIRS = 150_000
MOST_VALUES = 4_500_000
SHOWN = ("source", "target", "mi", "q", "score", "spearman", "support")


def explorer_data(run: Run) -> dict[str, Any]:
    """Arrays are base64: pairs as float32, and expression as a byte within each gene's range."""
    tables: dict[str, Network | Ranking] = {**run.networks}
    tables |= {"ranking": run.ranking} if run.ranking else {}
    genes = next(iter(tables.values())).genes
    room, lists = MOST_PAIRS, []
    for at, (name, pairs) in enumerate(tables.items()):
        # The sparsest network may take twice its share. Each gene's best pairs come first.
        share = min(room, room * (1 + (at == 0)) // (len(tables) - at + (at == 0)))
        kept = np.sort(np.argsort(place_at_gene(pairs), kind="stable")[:share])
        room -= len(kept)
        shown = {n: _packed(c[kept], "<f4") for n, c in columns(pairs).items() if n in SHOWN}
        sizes = {"held": len(kept), "total": len(pairs.source)}
        degree = _packed(degrees(pairs), "<f4")
        lists.append(
            {"name": NAMES[name], "file": f"{name}.tsv", "columns": shown, "degree": degree} | sizes
        )

    samples = len(run.dataset.samples)
    drawn = np.sort(np.random.default_rng(0).permutation(samples)[: MOST_VALUES // len(genes)])
    values = run.dataset.values[np.ix_(run.dataset.sources_first()[0], drawn)]
    low, high = (np.nan_to_num(each.reduce(values, axis=1)) for each in (np.fmin, np.fmax))
    levels = (values - low[:, None]) * ((MISSING - 1) / np.where(high > low, high - low, 1))[
        :, None
    ]
    return {
        "genes": genes,
        "regulators": len(run.dataset.regulators or []),
        "lists": [each for each in lists if each["total"]],
        "samples": [run.dataset.samples[at] for at in drawn],
        "allSamples": samples,
        "levels": _packed(np.fmin(np.rint(levels), MISSING), "u1"),
        "ranges": _packed(np.c_[low, high], "<f4"),
    }


def _packed(values: NDArray[Any], kind: str) -> str:
    return b64encode(values.astype(kind).tobytes()).decode()
