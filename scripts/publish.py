"""Copy a run's files to its results."""

import json
from pathlib import Path

from entronet.core.files import locked
from entronet.report.index import write_index
from entronet.workflow.driver import PUBLISH_LOCK
from entronet.workflow.job import NOTE, job
from entronet.workflow.publish import publish
from entronet.workflow.receipts import versions_behind

with job() as this, locked(Path(PUBLISH_LOCK)):
    files, evidence, stages = map(this.each_input, ("files", "evidence", "stages"))
    summary = json.loads(this.input("summary").read_text()) if this.each_input("summary") else {}
    provenance = this.settings | summary | {"versions": versions_behind(files)}
    for note in publish(files, evidence, stages, provenance, this.output("stamp")):
        print(NOTE + note)
    write_index(Path("results"))
