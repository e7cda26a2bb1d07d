from entronet.study.experiment import experiment
from entronet.workflow.job import run

run(experiment)
