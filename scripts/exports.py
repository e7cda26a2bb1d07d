"""Write the files that other tools open."""

from entronet.core.store import load, load_field
from entronet.export.bundle import write_exports
from entronet.network.edges import Network
from entronet.ranking import Ranking
from entronet.workflow.job import job

with job() as this:
    networks = {path.stem: load(path, Network) for path in this.each_input("networks")[::-1]}
    ranking = load(this.input("ranking"), Ranking) if this.each_input("ranking") else None
    regulators = len(load_field(this.input("dataset"), "regulators") or [])
    this.output("files").mkdir()
    write_exports(networks, ranking, regulators, this.settings["seed"], this.output("files"))
