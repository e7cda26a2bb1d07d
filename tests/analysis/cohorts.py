"""Small simulated cohorts whose answers are known."""

import numpy as np

from entronet.core.dataset import Dataset


def dataset_of(values, characteristics=None, **more):
    genes, samples = values.shape
    described = {name: list(map(str, own)) for name, own in (characteristics or {}).items()}
    names = [f"G{at}" for at in range(genes)], [f"s{at}" for at in range(samples)]
    return Dataset(values.astype(np.float32), *names, characteristics=described, **more)


def regulated(seed, samples=80, regulators=12, targets=20, shift=1.5):
    """G0 to G2 are more active in group a, with the same mRNA. G3 to G5 change only their mRNA."""
    rng = np.random.default_rng(seed)
    is_first = np.arange(samples) % 2 == 0
    mrna = rng.normal(size=(regulators, samples))
    activity = mrna.copy()
    activity[:3] += shift * is_first
    mrna[3:6] += is_first
    signs = rng.choice([-1, 1], (regulators * targets, 1), p=[0.3, 0.7])
    followers = signs * activity.repeat(targets, axis=0) + rng.normal(size=(len(signs), samples))
    values = np.vstack([mrna, followers, rng.normal(size=(200, samples))])
    listed = [f"G{at}" for at in range(regulators)]
    return dataset_of(values, {"group": np.where(is_first, "a", "b")}, regulators=listed)


def with_blocks(seed, sizes, loose, samples=60):
    """Blocks of genes that follow one factor each, and then genes that follow none."""
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(len(sizes), samples))
    values = np.vstack([1.5 * factors.repeat(sizes, axis=0), np.zeros((loose, samples))])
    return values + rng.normal(size=values.shape), factors
