from entronet.ranking.candidates import candidates
from entronet.workflow.job import run

run(candidates)
