"""Apply one criterion to one chunk of the significant pairs."""

from entronet.discretize import Binned
from entronet.null import TripletNull
from entronet.pairs import block_shapes, chunk_tiles
from entronet.threshold import Threshold
from entronet.triplets import select
from entronet.triplets.criteria import criterion
from entronet.triplets.evidence import Evidence
from entronet.workflow.job import job
from entronet.workflow.store import load, map_blocks, save

with job() as this:
    binned = load(this.input("binned"), Binned)
    evidence = Evidence(
        binned,
        map_blocks(this.each_input("blocks"), block_shapes(len(binned.genes), binned.sources)),
        load(this.input("threshold"), Threshold),
        load(this.input("null"), TripletNull) if this.each_input("null") else None,
    )
    judge = criterion(evidence=evidence, **this.settings)
    tiles = chunk_tiles(binned, this.chunk, this.chunks)
    save(this.output("edges"), select(evidence, judge, tiles, this.threads))
