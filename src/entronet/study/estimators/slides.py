"""The two experiments of Nemenman's slides on NSB."""

from dataclasses import dataclass

import numpy as np

from entronet.core.arrays import Floats, Integers
from entronet.information.counts import entropy, estimate
from entronet.information.partitions import convergence, partitioned_nsb
from entronet.study.estimators.thesis import true_entropy

REPETITIONS = 20
RATE, DEAD_TIME, BIN, BINS = 0.26, 1.8, 0.5, 30  # spikes a millisecond, and milliseconds
TICK = 0.02


def word_probabilities(rate: float) -> Floats:
    """Of each possible word of BINS bins, for a stationary spike train with this mean rate.

    State 0 is free to spike. State k > 0 has k - 1 whole ticks of dead time left, and on average
    half of one more. A bin is too short for two spikes.
    """
    dead, ticks = round(DEAD_TIME / TICK), round(BIN / TICK)
    hazard = TICK / (1 / rate - DEAD_TIME)
    chances = np.zeros(dead + 1)
    chances[0] = -np.expm1(-hazard)
    chances[1] = 1 - chances[0] / hazard
    quiet, spike = np.eye(dead + 1, k=-1), np.zeros((dead + 1, dead + 1))
    quiet[:2, 0], spike[:, -1] = 1 - chances[:2], chances
    silent = np.linalg.matrix_power(quiet, ticks)
    spiking = np.linalg.matrix_power(quiet + spike, ticks) - silent
    words = np.r_[1 / hazard, np.ones(dead)][None] / (1 / hazard + dead)
    for _ in range(BINS):
        words = np.concatenate([words @ silent, words @ spiking])
        words = words[words.sum(axis=1) > 1e-18]
    return np.asarray(words.sum(axis=1))


def _sample(cumulative: Floats, n: int, rng: np.random.Generator) -> tuple[Integers, Integers]:
    """The words that were drawn, and their counts."""
    words = np.searchsorted(cumulative, np.sort(rng.random(n)) * cumulative[-1])
    return np.unique(words, return_counts=True)


@dataclass(frozen=True)
class SpikeTrains:
    """Estimates over all 2^30 words, [samples, repetition]."""

    samples: list[int]
    words: int
    truth: float
    truth_at_free_rate: float  # if RATE is the rate outside the dead time
    ml: Floats
    nsb: Floats
    sd: Floats
    coincidences: Floats
    agrees: list[bool]  # by samples: whether one more repetition passes the check of `convergence`


def spike_trains(seed: int) -> SpikeTrains:
    rng, probabilities = np.random.default_rng(seed), word_probabilities(RATE)
    samples, cumulative = [100, 300, 1000, 3000, 10_000, 30_000, 100_000], probabilities.cumsum()
    found = np.empty((len(samples), REPETITIONS, 4))
    for place in np.ndindex(found.shape[:2]):
        counts = _sample(cumulative, samples[place[0]], rng)[1]
        nsb = estimate(counts, "nsb", unit="bits", alphabet=2**BINS)
        found[place] = entropy(counts, "ml", unit="bits"), nsb.entropy, nsb.sd, np.sum(counts - 1)
    free = word_probabilities(1 / (1 / RATE + DEAD_TIME))
    truths = float(true_entropy(probabilities)), float(true_entropy(free))
    checks = [convergence([_sample(cumulative, n, rng)[1]], [2**BINS], seed=seed) for n in samples]
    ml, means, sd, coincidences = np.moveaxis(found, -1, 0)
    agrees = [check.agrees for check in checks]
    return SpikeTrains(samples, len(probabilities), *truths, ml, means, sd, coincidences, agrees)


@dataclass(frozen=True)
class LongTail:
    """Zipf's law over 2^20 words, grouped by floor(log2 rank). Arrays are [samples, repetition]."""

    samples: list[int]
    truth: float
    ml: Floats
    nsb: Floats
    partitioned: Floats
    by_groups: Floats  # [samples, groups split off], of one repetition
    plain_agrees: list[bool]  # by samples: whether that repetition passes `convergence`
    partitioned_agrees: list[bool]


def long_tail(seed: int) -> LongTail:
    rng, size = np.random.default_rng(seed), 2**20
    weights, samples = 1 / np.arange(1, size + 1), [100, 1000, 10_000, 100_000, 1_000_000]
    cumulative, borders = weights.cumsum(), 2 ** np.arange(21) - 1
    sizes = np.diff(borders, append=size).tolist()
    found, plain, grouped = np.empty((3, len(samples), REPETITIONS)), [], []
    for row, n in enumerate(samples):
        for repetition in range(REPETITIONS):
            words, counts = _sample(cumulative, n, rng)
            groups = np.split(counts, np.searchsorted(words, borders[1:]))
            found[:, row, repetition] = (
                entropy(counts, "ml", unit="bits"),
                entropy(counts, "nsb", unit="bits", alphabet=size),
                partitioned_nsb(groups, sizes, unit="bits").entropy,
            )
        plain.append(convergence([counts], [size], seed=seed).agrees)
        grouped.append(convergence(groups, sizes, unit="bits", seed=seed))
    by_groups = np.array([check.by_partition.entropy for check in grouped])
    truth = float(true_entropy(weights / weights.sum()))
    ml, nsb, partitioned = found
    return LongTail(
        samples, truth, ml, nsb, partitioned, by_groups, plain, [c.agrees for c in grouped]
    )
