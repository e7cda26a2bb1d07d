"""SOFT files: a series' family, with a table for each sample, or a curated dataset (GDS)."""

import re
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from entronet.core.dataset import Dataset
from entronet.core.errors import InputError, counted
from entronet.io.readers import geo
from entronet.io.readers.joining import join_samples
from entronet.io.readers.matrix import read_matrix
from entronet.io.readers.platform import annotate
from entronet.io.readers.text import Line, lines_of


@dataclass(frozen=True)
class Section:
    """One entity, from its '^' line to the next."""

    kind: str
    name: str
    attributes: geo.Entity
    text: str
    line: int

    def table(self, path: Path) -> list[Line]:
        """Its table's lines. Old files have no markers round them."""
        if marked := geo.find_table(self.text, self.kind, path):
            begin, end = marked
        elif unmarked := re.search(r"\nID(_REF)?\t", self.text):
            begin, end = unmarked.start() + 1, len(self.text)
        else:
            return []
        text = self.text[begin:end]
        return lines_of(text, path, self.line + self.text.count("\n", 0, begin)) if text else []


def read_soft(text: str, path: Path, platform: str | None) -> Dataset:
    sections: dict[str, list[Section]] = {}
    line = 1
    for part in text.lstrip("^").split("\n^"):
        kind, _, name = part[: part.find("\n")].partition("=")
        attributes: geo.Entity = {}
        for key, value in re.findall(r"\n![a-zA-Z]+_(\S+) *= *(.*)", part):
            attributes.setdefault(key.lower(), []).append(value.strip())
        section = Section(kind.strip().lower(), name.strip(), attributes, part, line)
        sections.setdefault(section.kind, []).append(section)
        line += part.count("\n") + 1
    if "dataset" in sections:
        return _curated(sections, path)
    if "sample" in sections:
        return _family(sections, path, platform)
    if "series" in sections or "database" in sections:
        raise geo.incomplete(path, "it has no samples")
    begin, end = geo.find_table(text, "platform", path) or (0, 0)
    header, *rows = text[begin:end].split("\n")
    shape = (
        f"{counted(len(rows), 'probe')} in {header.count(chr(9)) + 1} columns"
        if rows
        else "no table"
    )
    raise InputError(
        f"{path} describes a platform, with {shape}, and holds no values. Give a series as the "
        "source" + (", and this file as --annotation." if rows else ".")
    )


def _family(sections: dict[str, list[Section]], path: Path, platform: str | None) -> Dataset:
    series = sections["series"][0].attributes if "series" in sections else {}
    every = sections["sample"]
    if absent := set(series.get("sample_id", [])) - {sample.name for sample in every}:
        raise geo.incomplete(path, f"it lacks {counted(len(absent), 'sample')} that it lists")
    if not every[-1].table(path) and every[-1].attributes.get("data_row_count") != ["0"]:
        raise geo.incomplete(path, f"{every[-1].name} has no table")
    samples = [
        every[at] for at in geo.on_one_platform([s.attributes for s in every], platform, path)
    ]
    parts = (_sample(sample, path) for sample in samples)
    attributes = [sample.attributes for sample in samples]
    about = geo.about(series, attributes[0])
    dataset = replace(
        join_samples(parts, path), about=about, characteristics=geo.characteristics(attributes)
    )
    for table in sections.get("platform", []):
        if table.name == about["platform"] and dataset.features:
            dataset = annotate(dataset, table.text, path, required=False)
    return dataset


def _sample(sample: Section, path: Path) -> Dataset:
    lines = sample.table(path)
    if len(lines) < 2:
        return Dataset(np.empty((0, 1)), [], [sample.name])
    header = lines[0].text.upper().split("\t")
    if header[0] == "TAG":
        raise InputError(
            f"{path} holds SAGE tags, which differ from sample to sample. Sum them to genes, and "
            "give that table."
        )
    if "VALUE" not in header:
        raise InputError(f"{path}, line {lines[0].number}: {sample.name} has no column VALUE.")
    at = header.index("VALUE")
    pairs = [Line(lines[0].number, f"ID_REF\t{sample.name}")]
    for number, text in lines[1:]:
        row = text.split("\t", at + 1)
        pairs.append(Line(number, f"{row[0]}\t{row[at] if at < len(row) else ''}"))
    return read_matrix(pairs, path)


def _curated(sections: dict[str, list[Section]], path: Path) -> Dataset:
    first, last = sections["dataset"][0], sections["dataset"][-1]
    lines, attributes = last.table(path), first.attributes
    promised = "".join(attributes.get("feature_count") or attributes.get("maximum_probes") or ["1"])
    is_short = promised.isdecimal() and len(lines) <= int(promised)
    if not lines or (is_short and "_table_end" not in last.text[-100:]):
        raise geo.incomplete(path, f"it has {max(len(lines) - 1, 0):,} of its {promised} rows")
    # The full form has the platform's columns too.
    wanted = [
        at for at, name in enumerate(lines[0].text.split("\t")) if not at or name.startswith("GSM")
    ]
    rows = ((number, text.split("\t")) for number, text in lines)
    table = [
        Line(number, "\t".join(row[at] for at in wanted if at < len(row))) for number, row in rows
    ]
    dataset = read_matrix(table, path)
    titles = dict(
        re.findall(r"\n#(GSM\d+) = (?:Value for \w+: )?(.*?)(?:; src: .*)?(?=\n)", last.text)
    )
    found = {"title": [titles.get(name, "") for name in dataset.samples]}
    for subset in (section.attributes for section in sections.get("subset", [])):
        values = found.setdefault(
            "".join(subset.get("type", [])).lower(), [""] * len(dataset.samples)
        )
        members = set(re.findall(r"\w+", " ".join(subset.get("sample_id", []))))
        for at, name in enumerate(dataset.samples):
            values[at] += "".join(subset.get("description", [])) if name in members else ""
    about = {"accession": first.name, "technology": "array"}
    about["organism"] = "".join(attributes.get("sample_organism", [])[:1])
    for name, key in (("title", "title"), ("summary", "description"), ("platform", "platform")):
        about[name] = " ".join(attributes.get(key, []))
    dataset = replace(dataset, about=about, characteristics=found)
    return annotate(dataset, "\n".join(line.text for line in lines), path, required=False)
