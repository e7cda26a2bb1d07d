from entronet.analysis.regulons import regulons
from entronet.workflow.job import run

run(regulons)
