from entronet.prepare.cohorts import join
from entronet.workflow.job import run

run(join)
