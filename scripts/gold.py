"""Match the known edges to the genes."""

from entronet.dataset import Dataset
from entronet.evaluation.named import Numbering, gold_standard
from entronet.readers.edges import read_edges
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    dataset, known = load(this.input("dataset"), Dataset), read_edges(this.input("gold_standard"))
    this.check_unchanged()
    number = Numbering([dataset.features[gene] for gene in dataset.sources_first()[0]])
    save(this.output("gold"), gold_standard(known, number, dataset.regulators))
