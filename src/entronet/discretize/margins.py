"""Group genes whose bins are filled alike, since the null of a pair depends on nothing else."""

import numpy as np

from entronet.arrays import MISSING, Codes, Integers

# The distance between square roots of bin shares at which two genes count as alike: about one
# sample in 40 moved to another bin.
ALIKE = 0.04


def margin_classes(codes: Codes, bins: int, most: int) -> Integers:
    """Each gene's class, numbered from 0.

    The first class forms round the most even gene, and each further one round the gene least like
    those before. So a rare, odd gene gets a class of its own before common ones are told apart.
    """
    levels = np.r_[:bins, MISSING]
    counts = np.array([np.bincount(gene, minlength=MISSING + 1)[levels] for gene in codes])
    counts[:, :bins].sort(axis=1)
    shapes = np.sqrt(counts / codes.shape[1])
    classes = np.zeros(len(codes), np.uint8)
    distance = np.linalg.norm(shapes - shapes[shapes[:, :bins].sum(axis=1).argmax()], axis=1)
    for number in range(1, most):
        if distance.max() <= ALIKE:
            break
        to_new = np.linalg.norm(shapes - shapes[distance.argmax()], axis=1)
        classes[to_new < distance] = number
        distance = np.minimum(distance, to_new)
    return classes
