"""Prepare the matrix."""

from entronet.dataset import Dataset
from entronet.prepare import prepare
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    save(this.output("dataset"), prepare(load(this.input("dataset"), Dataset), **this.settings))
