"""Find the best sources of one chunk of targets."""

from entronet.core.store import load, save
from entronet.ranking import Embedding
from entronet.ranking.candidates import candidates
from entronet.workflow.job import job

with job() as this:
    embedding, top = load(this.input("embedding"), Embedding), this.settings["top"]
    save(
        this.output("candidates"), candidates(embedding, top, this.chunk, this.chunks, this.threads)
    )
