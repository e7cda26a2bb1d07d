"""Tell whose genes a dataset has."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from entronet.core.dataset import Dataset
from entronet.genes.symbols import all_symbols, symbols_of_identifiers

Item = TypeVar("Item")
SPECIES = {"homo sapiens": "human", "mus musculus": "mouse"}
LOOKED_AT = 1000
LEAST_SHARE = 0.3
"""Of the names. Half of a GENCODE table may be unnamed genes, and yeast shares a tenth with us."""


def organism_of(dataset: Dataset) -> str | None:
    """By GEO's description, or else by the rows' symbols or identifiers."""
    if species := dataset.about.get("organism"):
        return SPECIES.get(" ".join(species.lower().split()[:2]))
    symbols = [some[0] for some in _some(dataset.symbols or []) if some]
    for names in filter(None, (symbols, dataset.features)):
        best, share = _best(partial(known_share, names))
        if share >= LEAST_SHARE:
            return best
    return None


def known_share(names: Sequence[str], organism: str) -> float:
    """How many of the names are the organism's symbols or identifiers, as a share."""
    some = _some(names)
    symbols = all_symbols(organism)
    others = [name for name in some if name not in symbols]
    if not are_entrez(others, organism):
        others = [name for name in others if not _number(name)]
    known = sum(map(bool, symbols_of_identifiers(others, organism)))
    return (known + sum(name in symbols for name in some)) / len(some)


def symbol_share(names: Sequence[str]) -> float:
    """How many of the names are symbols, as a share, for the organism that has most of them."""
    some = _some(names)
    if not any(name[:1].isalpha() and not name.startswith("ENS") for name in some):
        return 0

    def share(organism: str) -> float:
        return sum(map(all_symbols(organism).__contains__, some)) / len(some)

    return _best(share)[1]


def _best(share: Callable[[str], float]) -> tuple[str, float]:
    """The organism with the larger share. Most tables are human, and spare loading the mouse's."""
    human = share("human")
    mouse = share("mouse") if human < 0.7 else 0
    return ("human", human) if human >= mouse else ("mouse", mouse)


def _some(items: Sequence[Item]) -> Sequence[Item]:
    return items[:: len(items) // LOOKED_AT + 1]


def are_entrez(names: Sequence[str], organism: str) -> bool:
    """Whether the numbers among the names are Entrez's, and not those of rows or probes.

    Most small numbers are some gene's, so these must be so far more often than their neighbours.
    """
    numbers = _some([number for name in dict.fromkeys(names) if (number := _number(name))])

    def unknown(*shifts: int) -> float:
        shifted = [str(number + shift) for number in numbers for shift in shifts]
        return symbols_of_identifiers(shifted, organism).count("") / len(shifted)

    if len(numbers) < 5:
        return False
    own, by_chance = unknown(0), unknown(-3, -2, -1, 1, 2, 3)
    # With few numbers, chance alone can halve the share that is unknown.
    return own < by_chance * (0.6 if len(numbers) >= 200 else 0.25)


def _number(name: str) -> int:
    """Of a name such as 7157 or, as Brainarray writes it, 7157_at. Otherwise 0."""
    digits = name.lower().removesuffix("_at")
    return int(digits) if digits.isdecimal() and len(digits) < 10 else 0
