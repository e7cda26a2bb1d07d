"""Assemble one network."""

from entronet.core.store import load, load_field, save
from entronet.io.tables import write_pairs
from entronet.network.edges import Edges, assemble
from entronet.workflow.job import job

with job() as this:
    network = assemble(
        (load(path, Edges) for path in this.each_input("edges")),
        load_field(this.input("binned"), "genes"),
        this.settings["fdr"],
        (load_field(path, this.settings["name"]) for path in this.each_input("subsamples")),
    )
    save(this.output("network"), network)
    write_pairs(network, this.output("table"))
