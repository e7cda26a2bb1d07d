from entronet.analysis.modulation.search import modulation
from entronet.workflow.job import run

run(modulation)
