"""Measure a simulation on a made-up array, and write it in GEO's formats."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
from xopen import xopen

from entronet.core.files import atomic
from entronet.simulate import Simulation

SUMMARY = (
    "Simulated data, not measurements. Each gene responds to one or two regulators by saturating "
    "activation, repression or a biphasic curve, with noise and loops. "
    "network.tsv has the true edges."
)


def write_series(simulation: Simulation, folder: Path, seed: int) -> list[Path]:
    """Write the series matrix, its platform table, the regulators and the true network."""
    rng = np.random.default_rng([seed, 1])
    genes, samples = simulation.levels.shape
    # As on real arrays, a gene has one or two probes, and some probes name no gene or two.
    measured = np.repeat(np.arange(genes), rng.choice([1, 2], genes, p=[0.3, 0.7]))
    symbols = [simulation.genes[gene] for gene in measured]
    unclear = rng.choice(genes, (genes // 20, 2))
    symbols += [f"{simulation.genes[a]} /// {simulation.genes[b]}" for a, b in unclear if a != b]
    signal = [simulation.levels[measured], *(simulation.levels[[a]] for a, b in unclear if a != b)]
    symbols += [""] * (genes // 20)
    levels = np.concatenate([*signal, np.zeros((genes // 20, samples))])
    affinity, brightness = rng.normal(8.5, 1.2, (len(levels), 1)), rng.normal(0, 0.3, samples)
    intensities = 2 ** (affinity + brightness + 0.7 * levels + rng.normal(0, 0.12, levels.shape))

    probes = [f"{number + 1}_at" for number in range(len(symbols))]
    names = [f"SIM{number + 1}" for number in range(samples)]
    series = [
        _quoted("!Series_title", ["Simulated example: a non-linear network with known edges"]),
        _quoted("!Series_geo_accession", ["SIMULATED"]),
        _quoted("!Series_summary", [SUMMARY]),
        _quoted("!Sample_geo_accession", names),
        _quoted("!Sample_platform_id", ["simulated array"] * samples),
        "!series_matrix_table_begin",
        _quoted('"ID_REF"', names),
        *(
            "\t".join([f'"{probe}"', *(f"{value:.1f}" for value in row)])
            for probe, row in zip(probes, intensities, strict=True)
        ),
        "!series_matrix_table_end",
    ]
    platform = [
        "^PLATFORM = simulated array",
        "!platform_table_begin",
        "ID\tGene Symbol",
        *map("\t".join, zip(probes, symbols, strict=True)),
        "!platform_table_end",
    ]
    files = {
        "simulated_series_matrix.txt.gz": series,
        "simulated_platform.txt": platform,
        "regulators.txt": simulation.regulators,
        "network.tsv": ["regulator\ttarget\tresponse", *map("\t".join, simulation.edges)],
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in files.items():
        with atomic(folder / name) as path, xopen(path, "wt", compresslevel=9, threads=0) as file:
            file.writelines(f"{line}\n" for line in lines)
    return [folder / name for name in files]


def _quoted(name: str, values: Iterable[str]) -> str:
    return "\t".join([name, *(f'"{value}"' for value in values)])
