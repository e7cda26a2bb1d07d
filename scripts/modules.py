from entronet.analysis.modules import modules
from entronet.workflow.job import run

run(modules)
