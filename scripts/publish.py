"""Copy a run's files to its results."""

import json
from pathlib import Path

from entronet.workflow.job import job
from entronet.workflow.publish import publish

with job() as this:
    copies = {
        Path(destination): source
        for name in sorted(this.outputs.keys() & this.inputs.keys())
        for destination, source in zip(this.outputs[name], this.each_input(name), strict=True)
    }
    summary = json.loads(this.input("summary").read_text()) if "summary" in this.inputs else {}
    publish(copies, this.settings | summary, this.output("stamp"))
