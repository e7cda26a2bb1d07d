"""Find the null of mutual information."""

from entronet.discretize import Binned
from entronet.null.pairs import pair_null
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    binned = load(this.input("binned"), Binned)
    save(this.output("null"), pair_null(binned, threads=this.threads, **this.settings))
