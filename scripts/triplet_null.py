"""Find the null of conditional information."""

from entronet.core.store import load, save
from entronet.network.discretize import Binned
from entronet.network.null.triplets import triplet_null
from entronet.workflow.job import job

with job() as this:
    binned = load(this.input("binned"), Binned)
    save(this.output("null"), triplet_null(binned, threads=this.threads, **this.settings))
