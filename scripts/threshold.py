from entronet.network.threshold import threshold
from entronet.workflow.job import run

run(threshold)
