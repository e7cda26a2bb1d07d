from entronet.analysis.samples import samples
from entronet.workflow.job import run

run(samples)
