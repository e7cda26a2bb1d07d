from entronet.report.figures import figures
from entronet.workflow.job import run

run(figures)
