"""What is missing and what is a number, among the samples' characteristics."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from entronet.core.arrays import Floats

MISSING = re.compile(
    r"(?i)[-.?]*|<?na>?|#?n/a|n\.a\.|nan|null|unknown|missing|not (available|known|reported)"
)
NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,2})?")
MOST_NUMBERED_LEVELS = 12
"""Batches are often called 1, 2, 3. With more values than this, whole numbers are a measurement."""


def labels_of(values: Sequence[str]) -> list[str]:
    """The values, with "" for each that is missing, and one spelling for all letter cases."""
    spellings: dict[str, str] = {}
    trimmed = (value.strip() for value in values)
    return ["" if MISSING.fullmatch(v) else spellings.setdefault(v.casefold(), v) for v in trimmed]


def as_numbers(labels: Sequence[str]) -> Floats | None:
    """A characteristic such as age, with NaN where a label is no number. None if it names groups.

    Numbers may all have one unit after them, as in "61 years".
    """
    parts = [(NUMBER.match(label), label) for label in labels]
    units = Counter(label[found.end() :] for found, label in parts if found)
    unit, times = max(units.items(), key=lambda item: item[1], default=("", 0))
    if 5 * times < 4 * sum(map(bool, labels)) or not re.fullmatch(r"[\sa-zA-Zµ%/]*", unit):
        return None
    texts = (m[0] if m and label[m.end() :] == unit else "nan" for m, label in parts)
    numbers = np.array([text.replace(",", ".") for text in texts], float)
    levels = np.unique(numbers[np.isfinite(numbers)])
    is_measured = len(levels) > MOST_NUMBERED_LEVELS or (len(levels) > 2 and (levels % 1).any())
    return numbers if is_measured else None
