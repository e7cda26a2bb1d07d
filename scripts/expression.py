from entronet.export.expression import expression
from entronet.workflow.job import run

run(expression)
