"""Write the prepared matrix as text."""

from entronet.dataset import Dataset
from entronet.export.tables import write_expression
from entronet.workflow.job import job
from entronet.workflow.store import load

with job() as this:
    write_expression(load(this.input("dataset"), Dataset), this.output("table"))
