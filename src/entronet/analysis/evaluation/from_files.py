"""`entronet evaluate`: score tables of edges."""

from collections.abc import Sequence
from pathlib import Path

from entronet.analysis.evaluation import Score
from entronet.analysis.evaluation.named import score_list
from entronet.core.errors import InputError
from entronet.io.readers.edges import read_edges, read_genes
from entronet.io.readers.lists import read_names
from entronet.settings.labels import CRITERIA


def score_files(
    paths: Sequence[Path], gold: Path, listed: Path | None, directed: bool | None
) -> tuple[dict[str, Score], list[str]]:
    """The score of each table, and what was assumed or left out."""
    known, scores, notes = read_edges(gold), {}, []
    for path in (table for each in paths for table in _tables(each)):
        predicted, genes, regulators = read_edges(path), None, None
        if predicted.is_ours and (beside := path.with_name("genes.tsv")).is_file():
            genes, regulators = read_genes(beside)
        regulators = read_names(listed) if listed else regulators
        scores[str(path)], said = score_list(predicted, known, genes, regulators, directed)
        notes += said
    return scores, list(dict.fromkeys(notes))


def _tables(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    names = (path / f"{name}.tsv" for name in ("directed", "ranking", *reversed(CRITERIA)))
    if found := [table for table in names if table.is_file()]:
        return found
    raise InputError(f"{path} has no network or ranking. Name a run's folder, or a table.")
