from entronet.network.assemble import network
from entronet.workflow.job import run

run(network)
