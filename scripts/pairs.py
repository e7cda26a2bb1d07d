from entronet.network.pairs import pairs
from entronet.workflow.job import run

run(pairs)
