from entronet.network.criteria import triplets
from entronet.workflow.job import run

run(triplets)
