from entronet.network.subsamples import subsample
from entronet.workflow.job import run

run(subsample)
