"""Ranks with ties, and the ties that no step may break."""

import numpy as np

from entronet.arrays import Floats, Mask


def mean_ranks(ordered: Floats) -> Floats:
    """The ranks, from 0, of sorted values. Tied values take their mean rank."""
    starts = np.flatnonzero(np.diff(ordered, prepend=np.nan) != 0)
    sizes = np.diff(starts, append=len(ordered))
    return np.asarray(np.repeat(starts + (sizes - 1) / 2, sizes))


def tied_floor(values: Floats) -> Mask:
    """The values that are tied at their gene's lowest, such as zeros."""
    floor = values == np.fmin.reduce(values, axis=1, keepdims=True)
    return np.asarray(floor & (floor.sum(axis=1, keepdims=True) > 1))


def keeping_floor(before: Floats, after: Floats) -> Floats:
    """`after`, in single precision, with what was tied at a gene's lowest still so.

    Otherwise each zero would become a label of its sample, shared by all genes that are zero there.
    """
    lowest = np.fmin.reduce(after, axis=1, keepdims=True)
    return np.ascontiguousarray(np.where(tied_floor(before), lowest, after), np.float32)
