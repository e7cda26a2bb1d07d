"""Match the known edges to the genes."""

from entronet.analysis.evaluation.named import Numbering, gold_standard
from entronet.core.dataset import Dataset
from entronet.core.store import load, save
from entronet.io.readers.edges import read_edges
from entronet.workflow.job import job

with job() as this:
    dataset, known = load(this.input("dataset"), Dataset), read_edges(this.input("gold_standard"))
    this.check_unchanged()
    number = Numbering([dataset.features[gene] for gene in dataset.sources_first()[0]])
    save(this.output("gold"), gold_standard(known, number, dataset.regulators))
