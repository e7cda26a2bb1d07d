"""Write the report."""

import json

from entronet.dataset import Dataset
from entronet.discretize import Binned
from entronet.files import write_text
from entronet.networks import Network
from entronet.report import render
from entronet.report.summary import Run, summarize
from entronet.threshold import Threshold
from entronet.workflow.job import job
from entronet.workflow.store import load

with job() as this:
    criteria = this.settings["settings"]["network"]["criteria"]
    networks = (load(path, Network) for path in this.each_input("networks"))
    run = Run(
        load(this.input("dataset"), Dataset),
        load(this.input("binned"), Binned),
        load(this.input("threshold"), Threshold),
        dict(zip(criteria, networks, strict=True)),
    )
    write_text(this.output("page"), render(run, **this.settings))
    write_text(this.output("summary"), json.dumps(summarize(run)))
