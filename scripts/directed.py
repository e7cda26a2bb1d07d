from entronet.analysis.direction.directed import directed
from entronet.workflow.job import run

run(directed)
