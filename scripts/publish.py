"""Copy a run's files to its results."""

import json
from pathlib import Path

from entronet.files import locked
from entronet.workflow.index import write_index
from entronet.workflow.job import job
from entronet.workflow.publish import publish

with job() as this, locked(Path(".snakemake/publish.lock")):
    summary = json.loads(this.input("summary").read_text()) if this.each_input("summary") else {}
    stamp = this.input("stamp") if "stamp" in this.inputs else this.output("stamp")
    publish(this.each_input("files"), this.each_input("stages"), this.settings | summary, stamp)
    write_index(Path("results"))
