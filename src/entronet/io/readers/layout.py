"""Where a table's names and values are."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from entronet.core.arrays import Floats
from entronet.core.dataset import TRANSCRIPTS, Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.genes.organisms import symbol_share
from entronet.io.readers import columns as roles
from entronet.io.readers.choices import Choices
from entronet.io.readers.columns import NUMBER, plain
from entronet.io.readers.grid import EMPTY, has_decimal_commas, holds_words, text_columns, trimmed
from entronet.io.readers.header import Header, first_wide_line, read_header
from entronet.io.readers.measures import STRANDS, Measure, choose_measure, of_one_sample, split
from entronet.io.readers.text import (
    MISSING,
    NO_GENE,
    Line,
    cells,
    check_names,
    find_separator,
    usual_width,
)

MOST_COLUMNS = 70_000
NUMBERED_ROWS = "Numbered the rows, as they have no names."


@dataclass(frozen=True)
class Layout:
    """Columns are numbered from 0."""

    separator: str
    width: int
    first_line: int  # of values
    samples: dict[int, str]
    others: dict[int, str]
    identifiers: int | None = 0
    symbols: int | None = None
    decimal_commas: bool = False
    about: dict[str, str] = field(default_factory=dict)
    characteristics: dict[str, list[str]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def dataset(self, values: Floats, names: Mapping[int, pa.Array], path: Path) -> Dataset:
        """`names` has at least the columns of identifiers and symbols."""
        samples, symbols = list(self.samples.values()), None
        if self.identifiers is None:
            features = [str(row + 1) for row in range(len(values))]
        else:
            features = trimmed(names[self.identifiers]).to_pylist()
        check_names(features + samples, path)
        if self.symbols is not None:
            given = trimmed(names[self.symbols]).to_pylist()
            check_names(given, path)
            genes = (own if s in NO_GENE else s for s, own in zip(given, features, strict=True))
            symbols = [[name] if name else [] for name in genes]
        action = "Read the matrix."
        if self.others:
            action += f" Set aside {counted(len(self.others), 'column')} of other things: "
            action += f"{a_few(self.others.values())}."
        dataset = Dataset(values, features, samples, self.about, self.characteristics, symbols)
        for note in [action, *self.notes]:
            dataset = dataset.after(note)
        return dataset


def find_layout(
    lines: list[Line], path: Path, choices: Choices | None
) -> tuple[Layout, list[Line], list[pa.Array]]:
    """A table's layout, the lines below its header, and their columns as text.

    Without `choices`, the table is known to have names first, and then samples or words.
    """
    separator = find_separator(lines)
    width = usual_width(lines, separator)
    if width < 2:
        raise InputError(f"{path} has one column. It needs genes in rows and samples in columns.")
    if width > MOST_COLUMNS:
        raise InputError(f"{path} has {width:,} columns, and the limit is {MOST_COLUMNS:,}.")
    at = first_wide_line(lines, separator, width)
    if at + 1 >= len(lines):
        raise InputError(f"{path} has no rows of values below a header of sample names.")
    header = Header(lines[at].number, cells(lines[at].text, separator), at + 1)
    if choices:
        header = read_header(lines, at, separator, width)
    body = lines[header.end :]
    columns = text_columns(body, separator, width, path)
    headings = _headings(header.names, columns[1:], f"{path}, line {header.number}")
    others = {
        place: name
        for place, name in headings.items()
        if place and (place <= header.annotations or holds_words(columns[place]))
    }
    samples = {place: name for place, name in headings.items() if place and place not in others}
    layout = Layout(separator, width, body[0].number, samples, others)
    if choices:
        layout = _with_samples(layout, header, choices, path)
        layout = _with_names(layout, headings, columns, choices, path)
        layout = replace(layout, about=layout.about | {"corner": headings[layout.identifiers or 0]})
    if not layout.samples:
        names = a_few(list(headings.values())[1:])
        raise InputError(f"{path} has no column of expression values. It has {names}.")
    some = [columns[place] for place in list(layout.samples)[:20]]
    return replace(layout, decimal_commas=has_decimal_commas(some, separator, path)), body, columns


def _with_samples(layout: Layout, header: Header, choices: Choices, path: Path) -> Layout:
    """Only the columns of one measure, without statistics and positions."""
    samples, about, notes = layout.samples, {}, []
    if not choices.takes_every_column:
        unwanted = set() if header.measures else roles.not_samples(samples)
        unwanted |= {at for at, name in samples.items() if name == choices.gene_column}
        samples = {at: name for at, name in samples.items() if at not in unwanted}
        if measure := samples and _measure(samples, header, choices.measure, path):
            samples, about = measure.samples, {"measure": measure.name}
            notes = [measure.note] if measure.rivals else []
    taken = samples.keys()
    others = {at: n for at, n in (layout.others | layout.samples).items() if at not in taken}
    described = {key: [row[at] for at in taken] for key, row in header.characteristics.items()}
    if described:
        notes.append(f"Took lines of the header for characteristics: {a_few(described)}.")
    others = dict(sorted(others.items()))
    return replace(
        layout, samples=samples, others=others, about=about, characteristics=described, notes=notes
    )


def _measure(
    samples: dict[int, str], header: Header, asked: str | None, path: Path
) -> Measure | None:
    if header.measures:
        parts = {at: (name, header.measures[at]) for at, name in samples.items()}
        only = Measure(parts[min(parts)][1], samples, [])
        return choose_measure(parts, asked, path) or only
    if set(STRANDS) <= set(samples.values()) and not asked:
        return Measure("counts", {at: n for at, n in samples.items() if n in STRANDS}, [])
    return of_one_sample(samples, asked, path) or choose_measure(
        {at: split(name) for at, name in samples.items()}, asked, path
    )


def _with_names(
    layout: Layout, headings: dict[int, str], columns: list[pa.Array], choices: Choices, path: Path
) -> Layout:
    """With the columns that name the rows. A first column of values becomes a sample."""
    some = {at: _some_cells(columns[at]) for at in [0, *list(layout.others)[:50]]}
    some = {at: found for at, found in some.items() if found or not at}
    if choices.gene_column:
        named = (
            at for at, name in headings.items() if plain(name) == plain(choices.gene_column or "")
        )
        if (identifiers := next(named, None)) is None:
            has = a_few(headings[at] for at in some)
            raise InputError(f"{path} has no column {choices.gene_column!r}. Names are in {has}.")
    else:
        identifiers = roles.identifier_column(headings, some) if some[0] else 0
    samples = {at: name for at, name in layout.samples.items() if at != identifiers}
    has_values_first = _is_sample(headings[0], some[0], list(samples.values()))
    if has_values_first and not choices.gene_column:
        samples, layout = {0: headings[0]} | samples, replace(layout, characteristics={})
        if not identifiers:
            return replace(layout, samples=samples, identifiers=None, notes=[NUMBERED_ROWS])
    symbols, about, notes = None, layout.about, layout.notes
    if choices.takes_symbols and not choices.gene_column and len(some) > 1 and some[0]:
        symbols = roles.symbol_column(headings, some, identifiers)
    if identifiers:
        notes = [*notes, f"Took the rows' names from the column {headings[identifiers]!r}."]
    if symbols is not None:
        notes = [*notes, f"Took genes from the column {headings[symbols]!r}."]
    if roles.TRANSCRIPT_HEADING.fullmatch(plain(headings[identifiers])):
        about = about | TRANSCRIPTS
    others = {at: name for at, name in layout.others.items() if at not in (identifiers, symbols)}
    return replace(
        layout,
        samples=samples,
        others=others,
        identifiers=identifiers,
        symbols=symbols,
        about=about,
        notes=notes,
    )


def _is_sample(heading: str, first: list[str], samples: list[str]) -> bool:
    """Whether the first column holds values. Identifiers are whole, and seldom repeat."""
    if not heading or not first or any(map(roles.is_word, first)):
        return False
    if any(kind.fullmatch(plain(heading)) for kind in (roles.ID_HEADING, roles.NOT_SAMPLES)):
        return False
    shapes = {re.sub(r"\d+", "0", name) for name in samples}
    is_like_others = re.sub(r"\d+", "0", heading) in shapes or symbol_share([heading]) == 1
    if is_like_others or re.search("(?i)gene|probe|feature|spot|clone|name|id|ref", heading):
        return is_like_others
    return not all(map(str.isdecimal, first)) or len(set(first)) < 0.8 * len(first)


def _some_cells(column: pa.Array) -> list[str]:
    return [cell for cell in trimmed(column[:90]).to_pylist() if cell not in NO_GENE[:-1]]


def _headings(header: list[str], columns: list[pa.Array], place: str) -> dict[int, str]:
    """Each column's name, without those that trailing separators add."""
    while header and not header[-1]:
        header = header[:-1]
    filled = len(columns)
    while filled and not pc.any(pc.not_equal(trimmed(columns[filled - 1]), EMPTY)).as_py():
        filled -= 1
    # R writes no name above the identifiers.
    corner, *names = ["", *header] if len(header) == filled and header[0] else header
    if not filled <= len(names) <= len(columns) or not all(names):
        raise InputError(
            f"{place}: the header names {counted(sum(map(bool, names)), 'sample')}, but the rows "
            f"have {counted(filled, 'column')} of values. Give each column one name."
        )
    given = [name.replace(",", ".") for name in names if name not in MISSING]
    if corner and all(re.fullmatch(NUMBER, name) for name in given):
        is_label = re.fullmatch(r"(?i)(gene|probe|feature)?[ _]?(s|id|id_ref|name|symbol)?", corner)
        if not is_label and names != [str(at + 1) for at in range(len(names))]:
            raise InputError(
                f"{place}: the header holds numbers ({a_few(names)}). Add a line of sample names, "
                "or call the first column 'gene' if these are the names."
            )
    return dict(enumerate([corner, *names]))
