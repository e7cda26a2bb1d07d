"""Weigh the samples and whiten the genes."""

from entronet.dataset import Dataset
from entronet.ranking.embedding import embed
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    save(this.output("embedding"), embed(load(this.input("dataset"), Dataset)))
