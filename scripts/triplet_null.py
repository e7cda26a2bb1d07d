from entronet.network.null.triplets import triplet_null
from entronet.workflow.job import run

run(triplet_null)
