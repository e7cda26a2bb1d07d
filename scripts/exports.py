"""Write the files that other tools open."""

from entronet.export.bundle import write_exports
from entronet.networks import Network
from entronet.ranking import Ranking
from entronet.workflow.job import job
from entronet.workflow.store import load, load_field

with job() as this:
    networks = {path.stem: load(path, Network) for path in this.each_input("networks")[::-1]}
    ranking = load(this.input("ranking"), Ranking) if this.each_input("ranking") else None
    regulators = len(load_field(this.input("dataset"), "regulators") or [])
    this.output("files").mkdir()
    write_exports(networks, ranking, regulators, this.settings["seed"], this.output("files"))
