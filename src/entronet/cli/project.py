"""The commands that write or tidy a project's folder."""

from pathlib import Path
from typing import Annotated

import typer

from entronet.cli.options import DEFAULT_CONFIG, Out, option
from entronet.core.errors import InputError

SNAKEFILE = """\
from entronet.workflow.stages import PIPELINE


include: PIPELINE / "Snakefile"


rule project:
    default_target: True
    input:
        rules.all.input,
"""


def init(folder: Annotated[Path, typer.Argument(help="Made if need be.")] = Path()) -> None:
    """Write a project: a commented config, example data, and what plain Snakemake needs."""
    from entronet.core.files import write_text
    from entronet.workflow.stages import PIPELINE

    shipped = [PIPELINE / DEFAULT_CONFIG, *PIPELINE.glob("profiles/*/config.yaml")]
    files = {folder / path.relative_to(PIPELINE): path.read_text() for path in shipped}
    files[folder / "Snakefile"] = SNAKEFILE
    if taken := [path for path in [*files, folder / "example"] if path.exists()]:
        raise InputError(f"{taken[0]} exists already. Choose another folder.")
    for path, text in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text)
        print(path)
    simulate(folder / "example")
    print(f"Name your data in {folder / DEFAULT_CONFIG}, then in that project run: entronet run")


def clean(
    out: Out = Path(),
    dry_run: Annotated[bool, option("Only show what would go.", "--dry-run", "-n")] = False,
) -> None:
    """Remove the cache entries that no folder under results/ needs."""
    from entronet.workflow import cache

    for line in cache.clean(out, dry_run=dry_run):
        print(line)


def simulate(
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("example"),
    genes: Annotated[int, typer.Option(min=10, max=100_000)] = 600,
    samples: Annotated[int, typer.Option(min=8, max=50_000)] = 200,
    noise: Annotated[
        float,
        typer.Option(min=0, max=100, help="A gene's own variation, over its regulators' effect."),
    ] = 0.55,
    hidden: Annotated[
        float, typer.Option(min=0, max=1, help="The share of regulators that is not measured.")
    ] = 0,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write a simulated GEO series with a known network. The defaults give the bundled example."""
    from entronet.simulate import simulate
    from entronet.simulate.series import write_series

    if not (out / "simulated_platform.txt").exists():
        for path in filter(Path.exists, (out / "regulators.txt", out / "network.tsv")):
            raise InputError(f"{path} exists already. Choose another --out.")
    for path in write_series(simulate(genes, samples, seed, noise, hidden), out, seed):
        print(path)
