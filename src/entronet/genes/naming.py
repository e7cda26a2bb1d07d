"""Give a dataset's rows their genes' symbols, and sum transcripts to genes."""

import re
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np

from entronet.core.dataset import CONTROL, TRANSCRIPTS, Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.genes.functions import transcription_factors
from entronet.genes.organisms import are_entrez, organism_of
from entronet.genes.symbols import COMPOUNDS, DATE, all_symbols, symbols_of_identifiers

IDENTIFIER = re.compile(r"(?i:ENS[A-Z]*[GT]\d{11}.*|[NX][MR]_\d+.*|(HGNC|MGI|gene):\w+)")
TRANSCRIPT = re.compile(r"ENS[A-Z]*T\d{11}.*|[NX][MR]_\d+.*")
NUMBER = re.compile(r"\d+(?i:_at)?")
ANY_IDENTIFIER = re.compile(rf"\n({IDENTIFIER.pattern}|{NUMBER.pattern})\n")
GENBANK = re.compile(r"[A-Z]{1,2}\d{5,6}(\.\d)?")
LARGE_LOSS = 0.4
"""Of the rows. A whole-genome array's own annotation leaves up to a third without one gene."""


def name_genes(dataset: Dataset, organism: str = "auto", *, rename: bool = True) -> Dataset:
    """With the organism, and unless that is "none" or `rename` is false, the rows' symbols.

    A symbol that was given is kept. An identifier that has none stays the row's name.
    """
    dataset = replace(dataset, organism=None)
    if organism != "none":
        identifiers = dataset.features
        if rename and dataset.symbols is None:
            dataset, identifiers = _split_compounds(dataset)
        found = organism_of(dataset) if organism == "auto" else organism
        dataset = replace(dataset, organism=found)
        if rename and found:
            dataset = _translated(dataset, identifiers, found)
        if rename:
            dataset = _summed(dataset)
    return _with_loss_warned(dataset)


def with_known_regulators(dataset: Dataset) -> Dataset:
    if not dataset.organism:
        raise InputError(
            "Transcription factors are known for human and mouse, and these rows were not taken "
            f"for their genes: {a_few(dataset.features)}. Give --organism or --annotation, or a "
            "file of regulators."
        )
    factors = transcription_factors(dataset.organism)
    action = f"Took the {len(factors):,} {dataset.organism} transcription factors as regulators."
    return dataset.after(action, regulators=factors)


def _split_compounds(dataset: Dataset) -> tuple[Dataset, list[str]]:
    """With the symbols in names such as ENSG00000141510|TP53, and those names' identifiers."""
    some = dataset.features[:: len(dataset.features) // 50 + 1]
    for pattern in COMPOUNDS:
        if 2 * sum(bool(pattern.fullmatch(name)) for name in some) > len(some):
            found = [(name, pattern.fullmatch(name)) for name in dataset.features]
            identifiers = [parts["id"] if parts else name for name, parts in found]
            given = (parts["symbol"] if parts else "" for _, parts in found)
            symbols = [
                [own if s in ("", "?", "NA") else s]
                for s, own in zip(given, identifiers, strict=True)
            ]
            return dataset.after("Took genes from the rows' names.", symbols=symbols), identifiers
    return dataset, dataset.features


def _translated(dataset: Dataset, identifiers: list[str], organism: str) -> Dataset:
    every = chain.from_iterable(dataset.symbols) if dataset.symbols else dataset.features
    names = dict.fromkeys(every)
    if not dataset.symbols and not ANY_IDENTIFIER.search("\n".join(["", *names, ""])):
        return dataset  # as most tables of symbols are
    given = dataset.symbols or [[name] if name else [] for name in dataset.features]
    known = {
        name for name in all_symbols(organism).intersection(names) if not name.startswith("ENS")
    }
    unknown = [name for name in names if name not in known]
    wanted = list(filter(IDENTIFIER.fullmatch, unknown))
    numbers = list(filter(NUMBER.fullmatch, unknown))
    has_entrez_rows = dataset.symbols is not None and are_entrez(identifiers, organism)
    if are_entrez(numbers, organism) or (has_entrez_rows and set(numbers) <= set(identifiers)):
        wanted += numbers
    if 2 * len(wanted) > len(names):  # among symbols, these are symbols too
        wanted += filter(GENBANK.fullmatch, set(unknown).difference(wanted))
    symbols = dict(zip(wanted, symbols_of_identifiers(wanted, organism), strict=True))
    named = [[symbols.get(name) or name for name in some] for some in given]
    named = [list(dict.fromkeys(some)) if len(some) > 1 else some for some in named]
    # A symbol that became a date is known again by its row's identifier.
    dates = set(filter(DATE.fullmatch, set(unknown) - symbols.keys())) if dataset.symbols else set()
    dated = [at for at, some in enumerate(named) if dates.intersection(some)] if dates else []
    dated = [at for at in dated if has_entrez_rows or IDENTIFIER.fullmatch(identifiers[at])]
    for at, symbol in zip(
        dated, symbols_of_identifiers([identifiers[at] for at in dated], organism), strict=True
    ):
        named[at] = [symbol or identifiers[at]]
    if named == given:
        return dataset
    changed = sum(new != old for new, old in zip(named, given, strict=True))
    action = f"Named {counted(changed, 'row')} by the {organism} genes' symbols."
    if left := sum(len(some) == 1 and symbols.get(some[0]) == "" for some in named):
        action += f" {left:,} have no known symbol, and keep their identifiers."
    return dataset.after(action, symbols=named)


def _summed(dataset: Dataset) -> Dataset:
    """Transcripts' reads add up to their gene's. Logarithms and arrays' signals do not."""
    some = dataset.features[:: len(dataset.features) // 50 + 1]
    are_transcripts = TRANSCRIPTS.items() <= dataset.about.items() or (
        2 * sum(bool(TRANSCRIPT.fullmatch(name)) for name in some) > len(some)
    )
    if not are_transcripts or dataset.is_sparse or dataset.about.get("technology") == "array":
        return dataset
    if dataset.symbols is None:
        return dataset.after("Kept the transcripts apart. --annotation gives their genes.")
    values = dataset.values
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    if low < 0 or (high < 30 and np.any(values % 1 > 0)):
        return dataset
    pairs = zip(dataset.symbols, dataset.features, strict=True)
    genes = [some[0] if len(some) == 1 else own for some, own in pairs]
    places = {gene: at for at, gene in enumerate(dict.fromkeys(genes))}
    if len(places) == len(genes):
        return dataset
    rows = np.array([places[gene] for gene in genes])
    sums = np.empty((len(places), len(dataset.samples)), order="F")
    for at, column in enumerate(values.T):
        is_known = ~np.isnan(column)
        total = np.bincount(rows[is_known], column[is_known], len(places))
        sums[:, at] = np.where(np.bincount(rows[is_known], minlength=len(places)), total, np.nan)
    symbols = dict(zip(genes, dataset.symbols, strict=True))
    action = f"Summed {counted(len(genes), 'transcript')} to {counted(len(places), 'gene')}."
    return dataset.after(action, values=sums, features=list(places), symbols=list(symbols.values()))


def _with_loss_warned(dataset: Dataset) -> Dataset:
    probes = [some for some in dataset.symbols or [] if CONTROL not in some]
    sizes = Counter(min(len(some), 2) for some in probes)
    if sizes[0] + sizes[2] <= LARGE_LOSS * len(probes):
        return dataset
    named = [some[0] for some in probes if len(some) == 1]
    accessions = sum(bool(IDENTIFIER.fullmatch(name) or GENBANK.fullmatch(name)) for name in named)
    lack = " It has accessions, and no symbols." if 2 * accessions > len(named) else ""
    warning = (
        f"{1 - sizes[1] / len(probes):.0%} of the rows are lost: the annotation gives {sizes[0]:,} "
        f"no gene, and {sizes[2]:,} several.{lack} Give another with --annotation FILE, or keep "
        "all rows with --annotation none."
    )
    return dataset if warning in dataset.warnings else dataset.warned(warning)
