from entronet.analysis.modulation.listed import modulator_list
from entronet.workflow.job import run

run(modulator_list)
