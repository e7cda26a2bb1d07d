"""Cut each gene into bins."""

from entronet.core.dataset import Dataset
from entronet.core.store import load, save
from entronet.network.discretize import discretize
from entronet.workflow.job import job

with job() as this:
    save(this.output("binned"), discretize(load(this.input("dataset"), Dataset), **this.settings))
