"""Assemble one network."""

from entronet.discretize import Binned
from entronet.export import write_network
from entronet.networks import Edges, assemble, concatenate
from entronet.threshold import Threshold
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    network = assemble(
        concatenate(load(path, Edges) for path in this.each_input("edges")),
        load(this.input("binned"), Binned),
        load(this.input("threshold"), Threshold),
    )
    save(this.output("network"), network)
    write_network(network, this.output("table"))
