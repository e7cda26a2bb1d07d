"""Find the names of a user's list among a dataset's genes."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence

from entronet.core.dataset import Dataset
from entronet.genes.symbols import (
    current_symbols,
    identifier_in,
    symbols_of_identifiers,
    without_version,
)

Spelling = Callable[[Sequence[str]], Sequence[str]]


def match_names(names: Iterable[str], dataset: Dataset) -> dict[str, str]:
    """The gene of a prepared dataset that each name stands for. Names of no gene are left out.

    A name is the gene's own, or else the identifier that its row had, or either in another letter
    case or version, or any identifier or old symbol of the same gene. Give all names in one call,
    since each call goes through the dataset's genes.
    """
    wanted, genes = list(dict.fromkeys(names)), set(dataset.features)
    found = {name: name for name in wanted if name in genes}
    ways = _ways(dataset)
    while (left := [name for name in wanted if name not in found]) and (way := next(ways, None)):
        spell, spellings = way
        times = Counter(spellings)
        pairs = zip(spellings, dataset.features, strict=True)
        lookup = {spelt: gene for spelt, gene in pairs if spelt and times[spelt] == 1}
        found |= {n: lookup[s] for n, s in zip(left, spell(left), strict=True) if s in lookup}
    return {name: found[name] for name in wanted if name in found}


def _ways(dataset: Dataset) -> Iterator[tuple[Spelling, Sequence[str]]]:
    """Ever looser spellings of names, each with the genes spelt so."""

    def loosely(names: Sequence[str]) -> list[str]:
        return [without_version(name).casefold() for name in names]

    given = [dataset.identifiers.get(gene, "") for gene in dataset.features]
    yield list, given
    yield loosely, loosely(dataset.features)
    yield loosely, loosely(given)
    yield loosely, loosely([identifier_in(name) for name in given])
    if organism := dataset.organism:

        def currently(names: Sequence[str]) -> list[str]:
            return current_symbols(names, organism)

        # A bare number may be a probe's or a row's, and is then no Entrez identifier.
        named = currently(["" if gene.isdecimal() else gene for gene in dataset.features])
        yield currently, [g if g == s else "" for g, s in zip(dataset.features, named, strict=True)]
        yield currently, named
        yield (
            currently,
            symbols_of_identifiers([n if n[:1].isalpha() else "" for n in given], organism),
        )
