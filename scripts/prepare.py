"""Prepare the matrix."""

from entronet.core.dataset import Dataset
from entronet.core.store import load, save
from entronet.prepare import prepare
from entronet.workflow.job import job

with job() as this:
    save(this.output("dataset"), prepare(load(this.input("dataset"), Dataset), **this.settings))
