from entronet.analysis.evaluation.gold import gold
from entronet.workflow.job import run

run(gold)
