"""Faults that the user can mend, and the wording they share."""

from collections.abc import Iterable
from itertools import islice


class InputError(ValueError):
    """A file, matrix or setting that cannot be used. The message names the cause."""


def a_few(names: Iterable[object]) -> str:
    """The first names of a list, short enough for one line of a message."""
    first = [repr(str(name)[:40]) for name in islice(names, 5)]
    return (", ".join(first[:4]) or "no names") + (" and more" if len(first) > 4 else "")


def counted(number: int, noun: str) -> str:
    """'1 gene' or '1,200 genes'."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
