"""All experiments together."""

from dataclasses import dataclass
from typing import Any

from entronet.study.estimators import slides, thesis


@dataclass(frozen=True)
class Study:
    """Each field is what the function of its name returned."""

    errors: thesis.Errors
    fits: thesis.Fits
    priors: thesis.Priors
    timings: thesis.Timings
    spike_trains: slides.SpikeTrains
    long_tail: slides.LongTail


def run(name: str, seed: int) -> Any:
    """One experiment's record."""
    of_thesis = thesis.errors, thesis.fits, thesis.priors, thesis.timings
    every = *of_thesis, slides.spike_trains, slides.long_tail
    return {each.__name__: each for each in every}[name](seed)
