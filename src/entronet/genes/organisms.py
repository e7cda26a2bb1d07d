"""Tell whose genes a dataset has."""

from collections.abc import Sequence

from entronet.core.dataset import Dataset
from entronet.genes.symbols import by_symbol, symbols_of_identifiers
from entronet.genes.tables import ORGANISMS

SPECIES = {"homo sapiens": "human", "mus musculus": "mouse"}
LOOKED_AT = 1000
LEAST_SHARE = 0.3
"""Of the names. Half of a GENCODE table may be unnamed genes, and yeast shares a tenth with us."""


def organism_of(dataset: Dataset) -> str | None:
    """By GEO's description, or else by the rows' symbols or identifiers."""
    if species := dataset.about.get("organism"):
        return SPECIES.get(" ".join(species.lower().split()[:2]))
    symbols = [some[0] for some in dataset.symbols or [] if some]
    for names in filter(None, (symbols, dataset.features)):
        shares = {organism: known_share(names, organism) for organism in ORGANISMS}
        best = max(shares, key=shares.__getitem__)
        if shares[best] >= LEAST_SHARE:
            return best
    return None


def known_share(names: Sequence[str], organism: str) -> float:
    """How many of the names are the organism's symbols or identifiers, as a share."""
    some = names[:: len(names) // LOOKED_AT + 1]
    symbols = by_symbol(organism)
    others = [name for name in some if name not in symbols]
    if not are_entrez(others, organism):
        others = [name for name in others if not _number(name)]
    known = sum(map(bool, symbols_of_identifiers(others, organism)))
    return (known + sum(name in symbols for name in some)) / len(some)


def symbol_share(names: Sequence[str]) -> float:
    """How many of the names are symbols, as a share, for the organism that has most of them."""
    some = names[:: len(names) // LOOKED_AT + 1]
    if not any(name[:1].isalpha() and not name.startswith("ENS") for name in some):
        return 0
    return max(sum(name in by_symbol(each) for name in some) for each in ORGANISMS) / len(some)


def are_entrez(names: Sequence[str], organism: str) -> bool:
    """Whether the numbers among the names are Entrez's, and not those of rows or probes.

    Most small numbers are some gene's, so these must be so far more often than their neighbours.
    """
    numbers = [number for name in names if (number := _number(name))]
    numbers = numbers[:: len(numbers) // LOOKED_AT + 1]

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
