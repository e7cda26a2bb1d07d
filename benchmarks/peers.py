"""Time entronet and its peers on the same inputs, and write a table and a plot.

Needs two idle cores, GNU time and micromamba. docs/benchmarks.md describes the peers' commands.
"""

import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Annotated

import pair_speed
import typer
from llvmlite.binding import get_host_cpu_features, get_host_cpu_name
from ranking_speed import ranking_rows
from run_speed import genome_rows, start_rows, thread_rows
from timing import Row

from entronet.report.drawing import as_svg


def install(folder: Path) -> tuple[Path, Path]:
    """A Python with rustscenic and scikit-learn, and an Rscript with bnlearn."""
    python = folder / "python/bin/python"
    for command in (
        [sys.executable, "-m", "venv", folder / "python"],
        [python, "-m", "pip", "install", "-q", "rustscenic", "scikit-learn", "pandas"],
        ["micromamba", "create", "-yq", "-p", folder / "r", "-c", "conda-forge", "r-bnlearn"],
    ):
        subprocess.run(list(map(str, command)), check=True, stdout=sys.stderr)
    return python, folder / "r/bin/Rscript"


def lines(rows: Iterator[Row]) -> Iterator[str]:
    popcount = "with" if get_host_cpu_features().get("avx512vpopcntdq") else "without"
    yield f"CPU: {get_host_cpu_name()}, {popcount} AVX-512 popcount\n"
    yield "| Task | Against | entronet, s | The other, s | Times as fast | Note |"
    yield "| --- " * 6 + "|"
    for row in rows:
        figures = (f"{float(f'{n:.3g}'):,g}" for n in (row.ours, row.theirs, row.theirs / row.ours))
        yield f"| {row.task} | {row.peer} | {' | '.join(figures)} | {row.note} |"


def main(
    out: Annotated[Path, typer.Argument(help="The folder for speed.md and scaling.svg.")],
    net3: Annotated[Path | None, typer.Option(help="The folder of DREAM5's network 3.")] = None,
    aracne3: Annotated[str, typer.Option(help="ARACNe3's command.")] = "",
    fastgenemi: Annotated[str, typer.Option(help="A command that times fastGeneMI.")] = "",
) -> None:
    """Peers that are not given are left out."""
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as name, (out / "speed.md").open("w", 1) as table:
        scratch = Path(name)
        python, rscript = install(scratch)
        times = pair_speed.pair_times(shlex.split(fastgenemi), scratch)
        (out / "scaling.svg").write_text(as_svg(pair_speed.scaling_plot(times)))
        loop_seconds = times[500, 8]["Plain Numba loop"] / pair_speed.PAIRS
        rows = chain(
            pair_speed.pair_rows(times),
            pair_speed.popcount_rows(),
            pair_speed.triplet_rows(rscript, scratch),
            ranking_rows(python, net3) if net3 else (),
            start_rows(scratch),
            thread_rows(),
            genome_rows(shlex.split(aracne3), loop_seconds, scratch),
        )
        for line in lines(rows):
            print(line, flush=True)
            print(line, file=table)


if __name__ == "__main__":
    typer.run(main)
