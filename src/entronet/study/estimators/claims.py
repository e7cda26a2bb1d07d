"""The papers' claims, each judged by a test on the study's own figures."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from entronet.core.arrays import Floats
from entronet.study.estimators.experiments import Study
from entronet.study.estimators.thesis import SAMPLES, Errors

FOUR = ("shrink", "zipshrink", "zinbshrink", "nsb")
"""The estimators of the thesis's figures 6 and 7."""
FIGURE_6 = ("Dirichlet(0.005)", "Dirichlet(1)", "Dirichlet(10)")
FIGURE_7 = ("Half-Dirichlet(10)", "Zipf")
FIVE = FIGURE_6 + FIGURE_7
PSEUDOCOUNTS = ("ml", "schurmann_grassberger", "minimax", "jeffreys", "laplace")
AS_GOOD = 1.25
"""An estimator is as good as the best if its mean squared error is at most this many times that."""
N = np.array(SAMPLES)


@dataclass(frozen=True)
class Claim:
    text: str
    tests: Any  # truth values: the claim holds if all are true, and in part if some are
    evidence: str

    @property
    def verdict(self) -> str:
        return (
            "Holds" if np.all(self.tests) else "In part" if np.any(self.tests) else "Does not hold"
        )


def _mse(errors: Errors, distribution: str, names: tuple[str, ...] = FOUR) -> Floats:
    return np.array([errors.of("mse", distribution, name) for name in names])


def _where(tests: Any, samples: Any = N) -> str:
    chosen = np.asarray(samples)[np.asarray(tests)]
    if len(chosen) in (0, len(samples)):
        return "at every n" if len(chosen) else "at no n"
    return "at n = " + "; ".join(f"{n:,}" for n in chosen)


def _best(errors: Errors, distribution: str, name: str) -> Any:
    return errors.of("mse", distribution, name) <= AS_GOOD * _mse(errors, distribution).min(axis=0)


def thesis_claims(study: Study) -> Iterator[Claim]:
    errors, at_100 = study.errors, SAMPLES.index(100)
    extremes = ("Dirichlet(0.005)", "Dirichlet(15)")
    worse = np.max([_mse(errors, d, (*PSEUDOCOUNTS, "nsb")) for d in extremes], axis=0)[:, at_100]
    yield Claim(
        "Every fixed pseudocount breaks down on some distribution (figure 3).",
        worse[:-1] > 10 * worse[-1],
        f"At n = 100 the five have errors of {worse[:-1].min():.2g} to {worse[:-1].max():.2g} "
        f"on the worse of two distributions. NSB has {worse[-1]:.2g}.",
    )
    zeros = study.fits.mean_structural_zeros
    yield Claim(
        "The fits recover the share of structural zeros (figure 4).",
        abs(zeros - [[0.5], [0]]) < 0.1,
        f"Where it is 0.5, ZIP finds {zeros[0, 0]:.2f} and ZINB {zeros[0, 1]:.2f} on average. "
        f"Where it is 0, they find {zeros[1, 0]:.2f} and {zeros[1, 1]:.2f}.",
    )
    higher, lower, tables = errors.zinb_against_zip
    yield Claim(
        "ZINB finds more structural zeros than ZIP, and a lower entropy.",
        [higher > tables / 2, lower > tables / 2],
        f"Of {tables:,} tables it found more in {higher:,}, and a lower entropy in {lower:,}.",
    )
    spreads = study.priors.entropies.std(axis=1)
    yield Claim(
        "A Dirichlet prior all but fixes the entropy (figure 5).",
        spreads[-3:] < 0.2,
        f"For a of {study.priors.pseudocounts[-3]} or more its standard deviation is at most "
        f"{spreads[-3:].max():.2f} bits, on a range of 6.64.",
    )
    ratio = study.timings.seconds["nsb"] / study.timings.seconds["zipshrink"]
    yield Claim(
        "NSB is about 100 times as slow as ZIPshrink (figure 5).",
        ratio > 30,
        f"The thesis timed the programs of 2006. Here it takes {ratio:.1f} times as long.",
    )
    smooth = _best(errors, "Dirichlet(10)", "shrink")
    yield Claim(
        "Shrinkage is the best on smooth distributions (figure 6).",
        smooth,
        f"On Dirichlet(10) it is as good as the best of the four {_where(smooth)}.",
    )
    sparse = _mse(errors, "Dirichlet(0.005)").argmax(axis=0) == FOUR.index("shrink")
    yield Claim(
        "Shrinkage is the worst where a few cells hold all the probability (figure 6).",
        sparse[N <= 100],
        f"On Dirichlet(0.005) it has the largest error of the four {_where(sparse)}.",
    )
    bias = errors.of("bias", "Dirichlet(10)", "nsb")
    yield Claim(
        "NSB is biased downwards on smooth distributions (figure 6).",
        bias[N <= 100] < 0,
        f"On Dirichlet(10) its bias is {bias[0]:.2f} bits at n = 5 and {bias[at_100]:.2f} at 100.",
    )
    largest = max(errors.of("mse", name, "zipshrink").max() for name in FIGURE_6)
    yield Claim(
        "ZIPshrink keeps the error below 2 on the Dirichlet distributions (figure 6).",
        largest < 2,
        f"Its largest is {largest:.2f}.",
    )
    nsb, zip_ = (_best(errors, "Half-Dirichlet(10)", name) for name in ("nsb", "zipshrink"))
    yield Claim(
        "With structural zeros NSB is the best, and ZIPshrink as good from n = 30 (figure 7).",
        [*nsb, *zip_[N >= 30]],
        f"NSB is as good as the best {_where(nsb)}, and ZIPshrink {_where(zip_)}.",
    )
    nsb, shrink = (_best(errors, "Zipf", name) for name in ("nsb", "shrink"))
    last = _mse(errors, "Zipf").argmax(axis=0) == FOUR.index("zipshrink")
    yield Claim(
        "On Zipf's law NSB and shrinkage are the best, and ZIPshrink the worst (figure 7).",
        [*nsb, *shrink, *last],
        f"NSB is as good as the best {_where(nsb)}, and shrinkage {_where(shrink)}. "
        f"ZIPshrink is the worst {_where(last)}.",
    )
    wins = np.sum([[_best(errors, d, name) for name in FOUR] for d in FIVE], axis=(0, 2))
    cases = len(FIVE) * len(SAMPLES)
    yield Claim(
        "No estimator is the best everywhere.",
        wins.max() < cases,
        f"Of {cases} cases, each is as good as the best in: "
        + ", ".join(f"{name} {count}" for name, count in zip(FOUR, wins, strict=True))
        + ".",
    )


def slide_claims(study: Study) -> Iterator[Claim]:
    spikes, tail = study.spike_trains, study.long_tail
    yield Claim(
        "The refractory spike train has an entropy of 13.57 bits.",
        min(abs(spikes.truth - 13.57), abs(spikes.truth_at_free_rate - 13.57)) < 0.05,
        f"It has {spikes.truth:.2f} if 0.26 spikes/ms is its mean rate, and "
        f"{spikes.truth_at_free_rate:.2f} if that is its rate outside the dead time.",
    )
    enough = spikes.coincidences.mean(axis=1) >= 10
    first = int(enough.argmax())
    nsb, ml = (values.mean(axis=1) - spikes.truth for values in (spikes.nsb, spikes.ml))
    yield Claim(
        "Given some coincidences, NSB is right on spike trains long before the plug-in estimate.",
        abs(nsb[enough]) < 0.15,
        f"From n = {spikes.samples[first]:,} it is within {abs(nsb[enough]).max():.2f} bits on "
        f"average. The plug-in estimate is then {-ml[first]:.1f} bits too low.",
    )
    product = ((spikes.sd * np.log(2)) ** 2 * spikes.coincidences).mean(axis=1)[enough]
    yield Claim(
        "The posterior variance is about 1 over the number of coincidences.",
        (product > 0.5) & (product < 2),
        f"In nats², their product is between {product.min():.1f} and {product.max():.1f}.",
    )
    nsb, ml, split = (v.mean(axis=1) - tail.truth for v in (tail.nsb, tail.ml, tail.partitioned))
    yield Claim(
        "On a long tail NSB is too low, but less so than the plug-in estimate.",
        (ml < nsb) & (nsb < 0),
        f"At n = {tail.samples[2]:,} their biases are {nsb[2]:+.2f} and {ml[2]:+.2f} bits. "
        f"At {tail.samples[-1]:,} they are {nsb[-1]:+.2f} and {ml[-1]:+.2f}.",
    )
    yield Claim(
        "Partitioning removes that bias.",
        abs(split) < 0.1,
        f"It lessens it {_where(abs(split) < abs(nsb), tail.samples)}, but the groups need "
        f"coincidences of their own: it is {split[1]:.2f} bits at n = {tail.samples[1]:,}, and "
        f"within 0.1 bits {_where(abs(split) < 0.1, tail.samples)}.",
    )
    biases = np.r_[spikes.nsb.mean(axis=1) - spikes.truth, nsb, split]
    agrees = np.array(spikes.agrees + tail.plain_agrees + tail.partitioned_agrees)
    yield Claim(
        "An estimate that agrees with itself as the data grow is right.",
        agrees.any() and abs(biases[agrees]).max() < 0.15,
        f"Of {len(agrees)} cases, {agrees.sum()} passed entronet.convergence, with a bias of "
        f"at most {abs(biases[agrees]).max(initial=0):.2f} bits. It refused "
        f"{np.sum(~agrees & (abs(biases) >= 0.15))} with a bias of 0.15 or more, and "
        f"{np.sum(~agrees & (abs(biases) < 0.15))} with less.",
    )
