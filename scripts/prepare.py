from entronet.prepare import prepare
from entronet.workflow.job import run

run(prepare)
