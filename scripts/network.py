"""Assemble one network."""

from entronet.export.tables import write_pairs
from entronet.networks import Edges, assemble
from entronet.workflow.job import job
from entronet.workflow.store import load, load_field, save

with job() as this:
    network = assemble(
        (load(path, Edges) for path in this.each_input("edges")),
        load_field(this.input("binned"), "genes"),
        this.settings["fdr"],
        (load_field(path, this.settings["name"]) for path in this.each_input("subsamples")),
    )
    save(this.output("network"), network)
    write_pairs(network, this.output("table"))
