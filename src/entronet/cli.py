"""The `entronet` command. Each subcommand imports what it needs, so that `--help` is quick."""

import io
import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from entronet.errors import InputError, counted
from entronet.estimators import ESTIMATORS

if TYPE_CHECKING:
    from entronet.settings import Settings

app = typer.Typer(
    help="Gene regulatory networks from expression data.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
DEFAULT_CONFIG = Path("config/config.yaml")


def _option(help: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=help, show_default=False, **more)


Out = Annotated[Path, _option("Where results/, cache/ and logs/ go. Default: here.")]
Cores = Annotated[int | None, _option("Default: all.", min=1)]


SOURCE = "A GSE or GDS accession, a file, or a folder of counts."
Annotation = Annotated[str | None, _option("A platform table or GPL, to turn probes into genes.")]
Platform = Annotated[str | None, _option("One of a series' several platforms.", metavar="GPL")]
Sheet = Annotated[str | None, _option("The samples' characteristics: a table or a GEO series.")]
Transpose = Annotated[bool | None, _option("Whether samples are in rows.")]
Config = Annotated[Path | None, _option(f"Without SOURCE, default: {DEFAULT_CONFIG}.")]
Changes = Annotated[
    list[str] | None, _option("Change a setting. May be repeated.", "--set", metavar="NAME=VALUE")
]


def _settings(
    config: Path | None, changes: list[str] | None, name: str | None, **dataset: Any
) -> "Settings":
    """The config, with the dataset on the command line in place of its own."""
    from entronet.config import dataset_name, load_settings, parse_changes, read_config

    if dataset["source"] is None:
        if given := [key for key, value in (dataset | {"name": name}).items() if value is not None]:
            raise InputError(
                f"--{given[0].replace('_', '-')} goes with a SOURCE, or in a config's dataset."
            )
        config = config or (DEFAULT_CONFIG if DEFAULT_CONFIG.is_file() else None)
    content = dict(read_config(config)) if config else {}
    if dataset["source"] is not None:
        content["datasets"] = {name or dataset_name(dataset["source"]): dataset}
    return load_settings(content, parse_changes(changes or []))


@app.command()
def run(
    context: typer.Context,
    source: Annotated[str | None, typer.Argument(help=SOURCE)] = None,
    annotation: Annotation = None,
    regulators: Annotated[Path | None, _option("A list of regulators, one a line.")] = None,
    genes: Annotated[Path | None, _option("A list of the genes to keep.")] = None,
    platform: Platform = None,
    transpose: Transpose = None,
    sheet: Sheet = None,
    samples: Annotated[Path | None, _option("A list of the samples to keep.")] = None,
    select: Annotated[
        list[str] | None,
        _option("Keep samples by tissue=liver or title=*smoker*. May be repeated."),
    ] = None,
    split_by: Annotated[str | None, _option("One network a group: sex, or title=*a*,*b*.")] = None,
    covariates: Annotated[str | None, _option("To regress out, such as batch,age.")] = None,
    name: Annotated[str | None, _option("The results' folder. Default: from SOURCE.")] = None,
    config: Config = None,
    changes: Changes = None,
    out: Out = Path(),
    cores: Cores = None,
) -> None:
    """Infer networks and write a report. Options after -- go to Snakemake."""
    from entronet.workflow.launch import launch
    from entronet.workflow.plan import Plan

    settings = _settings(
        config,
        changes,
        name,
        source=source,
        annotation=annotation,
        regulators=regulators,
        genes=genes,
        platform=platform,
        transpose=transpose,
        sheet=sheet,
        samples=samples,
        select=select or None,
        split_by=split_by,
        covariates=covariates,
    )
    plan = Plan(settings, out)  # downloads with a progress bar, and meets most faults at once
    for note in plan.notes:
        print(note)
    jobs = launch(settings, out, cores, context.obj or [])
    if jobs == 0:
        print("Everything was up to date.")
    for result in plan.results if jobs is not None else []:
        _print_result(out / "results" / result)


@app.command()
def inspect(
    source: Annotated[str, typer.Argument(help=SOURCE)],
    annotation: Annotation = None,
    platform: Platform = None,
    transpose: Transpose = None,
    sheet: Sheet = None,
    config: Config = None,
    changes: Changes = None,
) -> None:
    """Show what would be read: platforms, shapes and the samples' characteristics."""
    from entronet import inspection

    options = {
        "annotation": annotation,
        "platform": platform,
        "transpose": transpose,
        "sheet": sheet,
    }
    settings = _settings(config, changes, None, source=source, **options)
    for dataset in settings.datasets.values():
        print("\n".join(inspection.inspect(dataset, settings.geo)))


def _print_result(folder: Path) -> None:
    from entronet.settings import CRITERIA

    result = json.loads((folder / "provenance.json").read_text())
    print(
        f"{folder.name}: {counted(result['genes'], 'gene')}, {counted(result['samples'], 'sample')}"
    )
    for step in result["steps"]:
        print(f"  {step['action']}")
    print(f"Significant pairs: {result['significant_pairs']:,} of {result['pairs']:,}")
    for criterion, edges in result["edges"].items():
        print(f"{CRITERIA[criterion]} network: {counted(edges, 'edge')}")
    for warning in result["warnings"]:
        print(f"Warning: {warning}")
    print(f"Report: {folder / 'report.html'}")


@app.command()
def simulate(
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("example"),
    genes: Annotated[int, typer.Option(min=10, max=100_000)] = 600,
    samples: Annotated[int, typer.Option(min=8, max=50_000)] = 200,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Write a simulated GEO series with a known network. The defaults give the bundled example."""
    from entronet.simulate import simulate
    from entronet.simulate.series import write_series

    for path in write_series(simulate(genes, samples, seed), out, seed):
        print(path)


@app.command()
def entropy(
    file: Annotated[Path, typer.Argument(help="Counts in a line, or in one or more columns.")],
    estimator: Annotated[
        str, typer.Option(help=f"{', '.join(ESTIMATORS)}, dirichlet or coincidence.")
    ] = "shrink",
    unit: Annotated[str, typer.Option(help="nats or bits.")] = "nats",
    alphabet: Annotated[
        float | None, _option("The number of cells, if not all are listed. nsb takes inf.")
    ] = None,
    pseudocount: Annotated[float | None, _option("For the estimator dirichlet.")] = None,
    mutual: Annotated[
        bool, _option("Give the information between the table's rows and columns.", "--mutual")
    ] = False,
    observations: Annotated[
        bool, _option("FILE has labels, with one observation a line.", "--observations")
    ] = False,
    header: Annotated[bool | None, _option("Whether the observations have a header.")] = None,
    between: Annotated[
        str, _option("Give the information between two columns of observations.", metavar="X,Y")
    ] = "",
    given: Annotated[str, _option("Columns to hold fixed.", metavar="Z,...")] = "",
    form: Annotated[str | None, _option("Of information: joint or separate.")] = None,
) -> None:
    """Estimate entropy or information from a file of counts or of observations."""
    from entronet.information import from_file

    ends, fixed = ([name.strip() for name in text.split(",") if name] for text in (between, given))
    if not (observations or ends or fixed or header is not None):
        tables = from_file.counts_by_column(file, mutual)
    elif mutual:
        raise InputError("--mutual is for counts. For observations, use --between X,Y.")
    else:
        tables = from_file.counted_labels(file, header, ends, fixed)
    choices = {"estimator": estimator, "unit": unit.lower(), "pseudocount": pseudocount}
    rows = [from_file.figures(name, tables[name], form, alphabet, **choices) for name in tables]
    print(from_file.as_text(rows))


@app.command()
def study(
    context: typer.Context,
    topic: Annotated[Literal["estimators"], typer.Argument(help="What to study.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    out: Out = Path(),
    cores: Cores = None,
) -> None:
    """Redo the experiments of the two papers, and write a page on which of their claims hold."""
    from entronet.settings import Settings
    from entronet.workflow.launch import launch

    if launch(Settings(seed=seed), out, cores, context.obj or [], f"study_{topic}") is not None:
        print(f"Report: {out / 'results' / 'studies' / topic / 'report.html'}")


def main() -> None:
    """Run a subcommand. Faults that the user can mend end it with a message and no traceback."""
    if isinstance(
        sys.stdout, io.TextIOWrapper
    ):  # a gene's name may not fit the terminal's encoding
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:]
    split = arguments.index("--") if "--" in arguments else len(arguments)
    try:
        app(arguments[:split], prog_name="entronet", obj=arguments[split + 1 :])
    except (InputError, OSError) as error:
        sys.exit(f"Error: {error}")
