"""Decide which pairs are significant."""

from entronet.core.store import load, save
from entronet.information.kernels.grid import Histogram
from entronet.network.null import PairNull
from entronet.network.threshold import threshold
from entronet.workflow.job import job

with job() as this:
    histograms = (load(path, Histogram) for path in this.each_input("histograms"))
    null = load(this.input("null"), PairNull)
    save(this.output("threshold"), threshold(histograms, null, **this.settings))
