from entronet.analysis.evaluation.of_result import evaluate
from entronet.workflow.job import run

run(evaluate)
