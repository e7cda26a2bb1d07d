"""Read a dataset's files."""

import json

from entronet.core.files import write_text
from entronet.core.store import save
from entronet.io.readers import read_files
from entronet.workflow.job import job

with job() as this:
    paths = {role: this.input(role) for role in this.settings["sha256"]}
    how = {name: this.settings[name] for name in ("platform", "transpose", "annotate")}
    dataset = read_files(paths, **how)
    this.check_unchanged()
    save(this.output("dataset"), dataset)
    write_text(
        this.output("outline"), json.dumps(vars(dataset.outline()) | {"warnings": dataset.warnings})
    )
