"""The packed tables of facts that tools/gene_tables.py writes. Each is read when first needed."""

import re
from functools import cache
from pathlib import Path

import numpy as np

from entronet.core.arrays import Integers

FOLDER = Path(__file__).parent
ORGANISMS = ("human", "mouse")
IDENTIFIER = re.compile(
    r"(ENS(?:MUS)?[GT]|[NX][MR]_|HGNC:|MGI:|(?:BC|AK)(?=\d{6})|)0*(\d{1,9})"
    r"(?:(?<=\d{6})\.\d+(?:_\d+)?)?"
)
"""A prefix, which Entrez's numbers lack, a number, and perhaps a version."""


def key(prefix: int, number: str) -> int:
    """One number for an identifier, given its prefix's place in the table."""
    return prefix * 10**9 + int(number)


def _member(table: str, name: str) -> np.ndarray:
    with np.load(FOLDER / f"{table}.npz") as file:
        return np.asarray(file[name])


@cache
def texts(table: str, name: str) -> list[str]:
    return _member(table, name).tobytes().decode().split("\n")


@cache
def numbers(table: str, name: str) -> Integers:
    """Stored as differences with the sign in the lowest bit, one row for each of their bytes."""
    planes = _member(table, name)
    padded = np.zeros((planes.shape[1], 8), np.uint8)
    padded[:, : len(planes)] = planes.T
    folded = padded.view("<i8")[:, 0]
    return np.cumsum((folded >> 1) ^ -(folded & 1))
