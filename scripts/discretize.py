"""Cut each gene into bins."""

from entronet.dataset import Dataset
from entronet.discretize import discretize
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    save(this.output("binned"), discretize(load(this.input("dataset"), Dataset), **this.settings))
