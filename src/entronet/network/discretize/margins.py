"""Group genes whose bins are filled alike, since the null of a pair depends on nothing else."""

import numpy as np

from entronet.core.arrays import MISSING, Codes, Integers, Mask, margins

# The distance between square roots of bin shares at which two genes count as alike: about one
# sample in 40 moved to another bin.
ALIKE = 0.04


def drawn_like(counts: Integers, size: int, rng: np.random.Generator) -> Codes:
    """`size` sorted genes with some of these `margins`, whatever the order of the genes."""
    drawn = rng.choice(counts[np.lexsort(counts.T)], size)
    levels = np.tile(np.r_[: counts.shape[1] - 1, MISSING].astype(np.uint8), size)
    return levels.repeat(drawn.ravel()).reshape(size, -1)


def cohort_classes(codes: Codes) -> tuple[Integers, Mask]:
    """Of joined cohorts, where genes differ only in the cohorts that lack them: each gene's class,
    and the samples that each class has."""
    packed = np.packbits(codes != MISSING, axis=1)
    _, firsts, classes = np.unique(packed, axis=0, return_index=True, return_inverse=True)
    return classes.ravel().astype(np.uint8), codes[firsts] != MISSING


def margin_classes(codes: Codes, bins: int, most: int, *, ordered: bool) -> Integers:
    """Each gene's class, numbered from 0. If `ordered`, neighbouring bins are alike.

    The first class forms round the most even gene, and each further one round the gene least like
    those before. So a rare, odd gene gets a class of its own before common ones are told apart.
    """
    every = margins(codes, bins)
    as_bytes = every.astype(">u2").view(f"V{2 * bins + 2}").ravel()  # ten times as quick as rows
    _, firsts, of_gene = np.unique(as_bytes, return_index=True, return_inverse=True)
    counts = every[firsts]
    filled = counts[:, :bins]
    if ordered:  # the shares in the lowest and the highest bins, which set the null's far tail
        filled = np.hstack([filled.cumsum(axis=1), filled[:, ::-1].cumsum(axis=1)]) / (bins + 1)
    shapes = np.sqrt(
        np.c_[filled if ordered else np.sort(filled), counts[:, bins]] / codes.shape[1]
    )
    classes = np.zeros(len(counts), np.uint8)
    distance = np.linalg.norm(shapes - shapes[np.sqrt(counts[:, :bins]).sum(1).argmax()], axis=1)
    for number in range(1, most):
        if distance.max() <= ALIKE:
            break
        to_new = np.linalg.norm(shapes - shapes[distance.argmax()], axis=1)
        classes[to_new < distance] = number
        distance = np.minimum(distance, to_new)
    return classes[of_gene]
