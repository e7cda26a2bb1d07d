from entronet.io.read import read
from entronet.workflow.job import run

run(read)
