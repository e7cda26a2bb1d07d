from entronet.workflow.job import run_outside_cache
from entronet.workflow.publish import publish

run_outside_cache(publish)
