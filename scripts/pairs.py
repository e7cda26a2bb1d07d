"""Estimate the mutual information of one chunk of pairs."""

from entronet.core.store import load, save, save_blocks
from entronet.network.discretize import Binned
from entronet.network.pairs import chunk_tiles, empty_histogram, tallied_blocks
from entronet.workflow.job import job

with job() as this:
    binned = load(this.input("binned"), Binned)
    tiles, histogram = chunk_tiles(binned, this.chunk, this.chunks), empty_histogram(binned)
    blocks = tallied_blocks(binned, this.settings["estimator"], tiles, histogram, this.threads)
    save_blocks(this.output("blocks"), blocks)
    save(this.output("histogram"), histogram, compress=True)
