"""Shrinkage MI of all pairs on one thread: `entronet.mi_matrix` against a plain Numba loop.

    python benchmarks/pair_speed.py [SAMPLES,BINS ...]

entronet's time includes binning and building the square matrix. The loop is handed its bins.
It is also timed with the counting alone, which bounds what faster logarithms could gain it.
"""

import math
import sys
from functools import partial

import numba
import numpy as np
import pandas as pd
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from timing import best_time

import entronet
from entronet.arrays import Codes, Floats

GENES = 3000


def histogram_loop(codes: Codes, bins: int, estimate: bool) -> Floats:
    """Count each pair's table, shrink it, and take its information."""
    genes, n = codes.shape
    cells = bins * bins
    result = np.zeros((genes, genes), np.float32)
    counts = np.empty(cells, np.int32)
    rows, columns = np.empty(bins), np.empty(bins)
    for x in range(genes):
        for y in range(x):
            counts[:] = 0
            for sample in range(n):
                counts[np.uintp(codes[x, sample] * bins + codes[y, sample])] += 1
            if not estimate:
                result[x, y] = counts[0]
                continue
            squares = 0.0
            for cell in range(cells):
                squares += (counts[cell] / n) ** 2
            misfit = (n - 1) * (squares - 1 / cells)
            intensity = min(1.0, (1 - squares) / misfit) if misfit > 0 else 1.0
            rows[:], columns[:], total = 0, 0, 0.0
            for a in range(bins):
                for b in range(bins):
                    p = intensity / cells + (1 - intensity) * counts[a * bins + b] / n
                    rows[a] += p
                    columns[b] += p
                    total += p * math.log(p) if p > 0 else 0
            for a in range(bins):
                total -= rows[a] * math.log(rows[a]) + columns[a] * math.log(columns[a])
            result[x, y] = total
    return result


def main() -> None:
    popcount = get_host_cpu_features().get("avx512vpopcntdq", False)
    print(f"CPU: {get_host_cpu_name()}, {'with' if popcount else 'without'} AVX-512 popcount\n")
    print("| Samples | Bins | entronet, ns a pair | Times the loop | Times its counting alone |")
    print("| --- " * 5 + "|")
    loop = numba.njit(fastmath=True, error_model="numpy")(histogram_loop)
    for size in sys.argv[1:] or ["500,8"]:
        samples, bins = map(int, size.split(","))
        rng = np.random.default_rng(0)
        values = rng.normal(size=(GENES, samples))
        values += rng.normal(size=(GENES, 1)) * rng.normal(size=samples)
        codes = (values.argsort().argsort() * bins // samples).astype(np.uint8)
        plain = partial(loop, codes, bins, True)
        ours = partial(entronet.mi_matrix, pd.DataFrame(values), "shrink", bins, threads=1)
        if np.abs(np.tril(ours(), -1) - plain()).max() > 1e-5:  # also compiles both
            sys.exit("The two disagree.")
        fast, slow, counting = map(best_time, (ours, plain, partial(loop, codes, bins, False)))
        each = fast / math.comb(GENES, 2) * 1e9
        print(f"| {samples:,} | {bins} | {each:,.0f} | {slow / fast:.1f} | {counting / fast:.1f} |")


if __name__ == "__main__":
    main()
