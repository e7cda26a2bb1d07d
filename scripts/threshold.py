"""Decide which pairs are significant."""

from entronet.kernels.grid import Histogram
from entronet.null import PairNull
from entronet.threshold import threshold
from entronet.workflow.job import job
from entronet.workflow.store import load, save

with job() as this:
    histograms = (load(path, Histogram) for path in this.each_input("histograms"))
    null = load(this.input("null"), PairNull)
    save(this.output("threshold"), threshold(histograms, null, **this.settings))
