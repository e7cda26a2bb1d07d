"""Weigh the samples and whiten the genes."""

from entronet.core.dataset import Dataset
from entronet.core.store import load, save
from entronet.ranking.embedding import embed
from entronet.workflow.job import job

with job() as this:
    save(this.output("embedding"), embed(load(this.input("dataset"), Dataset)))
