from entronet.analysis.rewiring import rewiring
from entronet.workflow.job import run

run(rewiring)
