"""Write the prepared matrix as text."""

from entronet.core.dataset import Dataset
from entronet.core.store import load
from entronet.io.tables import write_expression
from entronet.workflow.job import job

with job() as this:
    write_expression(load(this.input("dataset"), Dataset), this.output("table"))
