"""Rank the candidates of all chunks."""

from entronet.core.store import load, load_field, save
from entronet.io.tables import write_pairs
from entronet.ranking import Candidates
from entronet.ranking.consensus import rank
from entronet.workflow.job import job

with job() as this:
    parts = (load(path, Candidates) for path in this.each_input("candidates"))
    genes, sources = (load_field(this.input("embedding"), name) for name in ("genes", "sources"))
    ranking = rank(parts, genes, sources, **this.settings)
    save(this.output("ranking"), ranking)
    write_pairs(ranking, this.output("table"))
