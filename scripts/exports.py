from entronet.export.bundle import exports
from entronet.workflow.job import run

run(exports)
