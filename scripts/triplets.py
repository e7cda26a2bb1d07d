"""Apply one criterion to one chunk of the significant pairs."""

from entronet.core.store import load, map_blocks, save
from entronet.network.criteria import select
from entronet.network.criteria.definitions import criterion
from entronet.network.criteria.evidence import Evidence
from entronet.network.discretize import Binned
from entronet.network.null import TripletNull
from entronet.network.pairs import block_shapes, chunk_tiles
from entronet.network.threshold import Threshold
from entronet.workflow.job import job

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
