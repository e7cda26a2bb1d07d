from entronet.analysis.changes import changes
from entronet.workflow.job import run

run(changes)
