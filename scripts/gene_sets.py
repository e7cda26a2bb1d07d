from entronet.analysis.knowledge import gene_sets
from entronet.workflow.job import run

run(gene_sets)
