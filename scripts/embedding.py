from entronet.ranking.embedding import embedding
from entronet.workflow.job import run

run(embedding)
