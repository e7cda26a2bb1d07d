from entronet.network.discretize import discretize
from entronet.workflow.job import run

run(discretize)
