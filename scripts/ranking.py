from entronet.ranking.consensus import ranking
from entronet.workflow.job import run

run(ranking)
