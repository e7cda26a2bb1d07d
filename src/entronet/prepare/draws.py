"""Random numbers that belong to a gene and a sample, wherever the two stand in the matrix."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from entronet.core.arrays import Floats, Integers


def draws(genes: Sequence[str], samples: Sequence[str], purpose: str) -> Floats:
    """Uniform, [gene, sample]. They follow from the names alone, and so not from `seed`."""
    result = np.empty((len(genes), len(samples)), np.float32)
    for gene, row in zip(genes, result, strict=True):
        seed = int.from_bytes(f"{purpose} {gene}".encode(errors="replace"))
        np.random.default_rng(seed).random(dtype=np.float32, out=row)
    return result[:, _alphabetical(tuple(samples))]


@lru_cache(maxsize=1)  # genes are drawn for in many batches
def _alphabetical(names: tuple[str, ...]) -> Integers:
    return np.argsort(np.argsort(names, kind="stable"))
