"""Rank the candidates of all chunks."""

from entronet.export.tables import write_pairs
from entronet.ranking import Candidates
from entronet.ranking.consensus import rank
from entronet.workflow.job import job
from entronet.workflow.store import load, load_field, save

with job() as this:
    parts = (load(path, Candidates) for path in this.each_input("candidates"))
    genes, sources = (load_field(this.input("embedding"), name) for name in ("genes", "sources"))
    ranking = rank(parts, genes, sources, **this.settings)
    save(this.output("ranking"), ranking)
    write_pairs(ranking, this.output("table"))
