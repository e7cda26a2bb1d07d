"""A table for each sample, as quantifiers leave them among their other files."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from entronet.core.dataset import TRANSCRIPTS, Dataset
from entronet.core.errors import InputError, a_few, counted
from entronet.core.files import NO_TABLE, stem
from entronet.io.readers.archive import Member
from entronet.io.readers.choices import Choices
from entronet.io.readers.joining import join_samples
from entronet.io.readers.measures import STRANDS, choose_measure, split
from entronet.io.readers.table import read_table
from entronet.io.unpack import MOST_BYTES, too_large

OF_GENES = (
    r"quant\.genes\.sf",
    r"genes\.results",
    r"ReadsPerGene\.out\.tab",
    r"(rna_seq\.)?augmented_star_gene_counts\.tsv",
    r"genes\.fpkm_tracking",
    r"gene[._]?abund\w*\.(tab|tsv|txt)",
)
OF_TRANSCRIPTS = (
    r"(quant)?(?<!genes)\.sf",
    r"(?<!gene.)abundance\.(tsv|txt)",
    r"isoforms\.results",
    r"isoforms\.fpkm_tracking",
    r"t_data\.ctab",
)
"""How the quantifiers' tables end. Of several that each sample has, the first is read."""
NOT_A_SAMPLE = re.compile(
    r"(?i)(readme|filelist|manifest|annotations|md5|tx2gene|gdc_|sraruntable).*"
    r"|(.*[._-])?(barcodes|features|samples|sample_?sheet|meta_?data|design|coldata)\d*\.[a-z.]+"
    r"|.*\.(summary|log|out|md5|md|json|ya?ml|html|xml|sh|r|py|parcel)(\.gz)?"
)
ONE_STRAND = 0.8
"""Of the reads. Unstranded libraries have half on each strand, and stranded ones over 0.9."""


def sample_files(members: list[Member], source: Path, measure: str | None) -> dict[Path, str]:
    """The files that hold values, each with its sample's name."""
    paths = [member.path for member in members if not NO_TABLE.search(member.path.name)]
    endings = [
        re.compile(rf"[._-]?{e}(\.txt)?(\.gz|\.bz2|\.xz)?$") for e in OF_GENES + OF_TRANSCRIPTS
    ]
    ending = max(endings, key=lambda each: sum(bool(each.search(path.name)) for path in paths))
    names = {path: ending.sub("", path.name) for path in paths if ending.search(path.name)}
    if not names:
        names = {path: stem(path.name) for path in _other_tables(paths, source, measure)}
    if len(set(names.values())) < len(names) or not all(names.values()):
        names = _by_folder(names)
    accessions = {path: re.sub(r"^(GSM\d+).*", r"\1", name) for path, name in names.items()}
    return accessions if len(set(accessions.values())) == len(names) else names


def _other_tables(paths: list[Path], source: Path, measure: str | None) -> list[Path]:
    """The uppermost files of which there are several, and of those one measure's."""
    paths = [path for path in paths if not NOT_A_SAMPLE.fullmatch(path.name)]
    depths = Counter(len(path.parts) for path in paths)
    depth = min((each for each in depths if depths[each] > 2), default=max(depths, default=0))
    paths = [path for path in paths if len(path.parts) == depth]
    parts = {at: split(re.sub(r"(\.(txt|tsv|csv|gz))+$", "", p.name)) for at, p in enumerate(paths)}
    taken = choose_measure(parts, None, source)
    if taken and measure:
        taken = choose_measure(parts, measure, source)
    return [paths[at] for at in taken.samples] if taken else paths


def _by_folder(names: dict[Path, str]) -> dict[Path, str]:
    """With those folders and names that differ between the files."""
    parts = [(*path.parent.parts, name) for path, name in names.items()]
    shared = set(parts[0]).intersection(*parts)
    return {
        path: "_".join(dict.fromkeys(p for p in own if p and p not in shared)) or path.parent.name
        for path, own in zip(names, parts, strict=True)
    }


def read_samples(
    members: list[Member], names: dict[Path, str], source: Path, choices: Choices
) -> Dataset:
    """Join the tables of `sample_files`. One that is unlike the others may be something else."""
    if not names:
        raise InputError(f"{source} holds no table of counts.")
    notes: dict[str, None] = {}
    abouts, shapes, strays = [], set(), []
    if choices.measure and all(choices.measure.lower() in path.name.lower() for path in names):
        choices = replace(choices, measure=None)  # it chose the files

    def tables() -> Iterator[Dataset]:
        size = 0
        for member in (member for member in members if member.path in names):
            data = member.read()
            if (size := size + len(data)) > MOST_BYTES:
                raise too_large(source)
            try:
                table = _one_sample(read_table(data, member.path, choices), member.path)
            except InputError as error:
                strays.append((_shape(data), error))
                if 4 * len(strays) > len(names) or not _shape(data):
                    raise strays[0][1] from None
                continue
            notes.update(dict.fromkeys(step["action"] for step in table.steps[1:]))
            abouts.append(table.about)
            shapes.add(_shape(data))
            yield replace(table, samples=[names[member.path]] * len(table.samples))

    dataset = join_samples(tables(), source)
    for shape, error in strays:
        if shape in shapes:  # so it is a sample, and damaged
            raise error
        dataset = dataset.warned(f"A file that is unlike the others was passed over. {error}")
    about = {k: v for k, v in abouts[0].items() if all(other.get(k) == v for other in abouts)}
    if re.search("|".join(OF_TRANSCRIPTS), next(iter(names)).name):
        about |= TRANSCRIPTS
    dataset = replace(dataset, about=about)
    for note in notes:
        dataset = dataset.after(f"In each table: {note}")
    if len(dataset.samples) > len(abouts):
        dataset = _one_strand(dataset, len(abouts), source)
    if skipped := [member.path.name for member in members if member.path not in names]:
        dataset = dataset.after(f"Passed over {counted(len(skipped), 'file')}: {a_few(skipped)}.")
    return dataset


def _shape(data: bytes) -> tuple[int, bool] | None:
    """An early line's cells, and whether it ends in a digit. None for a failed download."""
    lines = data[:10_000].splitlines()[:3]
    if len(lines) < 2 or lines[0].lstrip().startswith((b"<", b"version https")):
        return None
    return len(re.split(rb"[\t,]", lines[-1])), lines[-1][-1:].isdigit()


def _one_sample(table: Dataset, path: Path) -> Dataset:
    if tuple(table.samples) == STRANDS:
        return table
    if len(table.samples) > 1:
        raise InputError(
            f"{path} should hold one sample's values. It has {a_few(table.samples)}. Choose a "
            "column with --measure, or give this file alone if it has all samples."
        )
    return replace(table, about={"measure": table.samples[0]} | table.about)


def _one_strand(dataset: Dataset, samples: int, source: Path) -> Dataset:
    """Of STAR's three counts, that of the strand on which every library has its reads."""
    if len(dataset.samples) != len(STRANDS) * samples:
        raise InputError(f"{source} mixes STAR's tables with others. Keep one kind in it.")
    totals = np.nansum(dataset.values, axis=0).reshape(samples, len(STRANDS))
    is_stranded = np.all(totals >= ONE_STRAND * totals[:, 1:].sum(axis=1, keepdims=True), axis=0)
    strand = int(np.argmax(is_stranded[1:])) + 1 if is_stranded[1:].any() else 0
    why = "every library has its reads on that strand" if strand else "no one strand has the reads"
    action = f"Took STAR's column {strand + 2}, {STRANDS[strand]!r}, as {why}."
    return dataset.of_samples(np.arange(samples) * len(STRANDS) + strand, action)
