from entronet.analysis.modulation.modulators import modulators
from entronet.workflow.job import run

run(modulators)
