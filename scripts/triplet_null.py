"""Find the null of conditional information."""

from entronet.discretize import Binned
from entronet.null.triplets import triplet_null
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    binned = load(this.input("binned"), Binned)
    save(this.output("null"), triplet_null(binned, threads=this.threads, **this.settings))
