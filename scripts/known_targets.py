from entronet.analysis.knowledge import known_targets
from entronet.workflow.job import run

run(known_targets)
