from entronet.network.null.pairs import pair_null
from entronet.workflow.job import run

run(pair_null)
