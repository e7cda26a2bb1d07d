"""Infer the networks of one subsample."""

from functools import partial
from types import SimpleNamespace

from entronet.core.dataset import Dataset
from entronet.core.store import load, save, spill_blocks
from entronet.network.subsamples import replicate
from entronet.workflow.job import job

with job() as this:
    dataset = load(this.input("dataset"), Dataset)
    hold = partial(spill_blocks, this.output("edges").parent)
    found = replicate(dataset, threads=this.threads, hold=hold, **this.settings)
    save(this.output("edges"), SimpleNamespace(**found))
