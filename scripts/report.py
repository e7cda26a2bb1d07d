from entronet.report.report import report
from entronet.workflow.job import run

run(report)
