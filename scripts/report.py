"""Write the report."""

import json

from entronet.analysis.components import components
from entronet.analysis.modules import find_modules
from entronet.core.dataset import Dataset
from entronet.core.files import write_text
from entronet.core.store import load, load_field
from entronet.network.edges import Network
from entronet.network.threshold import Threshold
from entronet.ranking import Ranking
from entronet.report.figures import draw
from entronet.report.render import render
from entronet.report.summary import Run, summarize
from entronet.workflow.job import job
from entronet.workflow.receipts import usage

with job() as this:
    dataset = load(this.input("dataset"), Dataset)
    networks = {path.stem: load(path, Network) for path in this.each_input("networks")[::-1]}
    run = Run(
        load(this.input("read"), Dataset),
        dataset,
        components(dataset),
        {name: load_field(this.input("binned"), name) for name in ("bins", "witness_bins")},
        load(this.input("threshold"), Threshold),
        networks,
        load(this.input("ranking"), Ranking) if this.each_input("ranking") else None,
        find_modules(next(iter(networks.values())), this.settings["settings"]["seed"]),
        json.loads(this.input("scores").read_text()) if this.each_input("scores") else {},
    )
    figures, used = draw(run), usage(this.each_input("stages"))
    this.output("figures").mkdir()
    for name, figure in figures.items():
        write_text(this.output("figures") / f"{name}.svg", figure)
    write_text(this.output("page"), render(run, figures, used, this.versions(), **this.settings))
    write_text(this.output("summary"), json.dumps(summarize(run)))
