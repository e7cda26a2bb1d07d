"""The commands that read a dataset or run the workflow."""

import os
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from entronet.cli.options import (
    SOURCE,
    Annotation,
    Changes,
    Config,
    Cores,
    GeneColumn,
    Measure,
    Organism,
    Out,
    Platform,
    Sheet,
    Slurm,
    Transpose,
    Worksheet,
    choosing,
    experiments,
    of_dataset,
    question,
    running,
    settings_from,
)
from entronet.cli.summary import print_result
from entronet.core.errors import InputError


def run(
    context: typer.Context,
    source: Annotated[
        list[str] | None, typer.Argument(help=f"{SOURCE} Several are joined.", metavar="SOURCE")
    ] = None,
    contrast: Annotated[
        str | None, question("GROUPS", "To compare: status=1,0, or status=1 against the rest.")
    ] = None,
    regulators: Annotated[
        str | None, question("FILE|known", "Test only pairs with these, or with a known factor.")
    ] = None,
    regulons: Annotated[Path | None, question("FILE", "Known targets, to score too.")] = None,
    gene_sets: Annotated[Path | None, question("FILE", "Gene sets to name modules by.")] = None,
    modulators: Annotated[
        Path | None, question("FILE", "Genes to test for changing a regulator's effect.")
    ] = None,
    gold_standard: Annotated[
        Path | None, question("FILE", "Known edges, to score the result against.")
    ] = None,
    sheet: Sheet = None,
    annotation: Annotation = None,
    platform: Platform = None,
    organism: Organism = None,
    transpose: Transpose = None,
    gene_column: GeneColumn = None,
    measure: Measure = None,
    worksheet: Worksheet = None,
    select: Annotated[
        list[str] | None, choosing("CONDITION", "Such as tissue=liver. May be repeated.")
    ] = None,
    samples: Annotated[Path | None, choosing("FILE", "A list of the samples to keep.")] = None,
    genes: Annotated[Path | None, choosing("FILE", "A list of the genes to keep.")] = None,
    split_by: Annotated[
        str | None, choosing("GROUPS", "One result a group: sex, or title=*a*,*b*.")
    ] = None,
    covariates: Annotated[
        str | None, choosing("COLUMNS", "To regress out, such as batch,age or cluster.")
    ] = None,
    unit: Annotated[
        str | None, choosing("COLUMN", "Each sample's individual, such as donor. Each counts once.")
    ] = None,
    time: Annotated[str | None, experiments("COLUMN", "Each sample's time.")] = None,
    series: Annotated[str | None, experiments("COLUMN", "Each sample's time course.")] = None,
    perturbed: Annotated[
        str | None, experiments("COLUMN", "The genes knocked out or changed in each sample.")
    ] = None,
    name: Annotated[
        str | None, running("NAME", "The result's folder. Default: from SOURCE.", "--name")
    ] = None,
    config: Config = None,
    changes: Changes = None,
    out: Out = Path(),
    cores: Cores = None,
    slurm: Slurm = False,
    dry_run: Annotated[
        bool, running(None, "Only show the jobs, with their costs.", "--dry-run", "-n")
    ] = False,
) -> None:
    """Find networks, modules and regulators, and write a report.

    With several sources, give --sheet, --annotation and --platform once, or once for each with ''
    for none. Options after -- go to Snakemake.
    """
    given = dict(locals())
    _tune_libraries()
    from entronet.workflow.driver import sole_driver, use_writable_caches
    from entronet.workflow.launch import launch, standing_by

    options = context.obj or []
    use_writable_caches(out)
    snakemake = context.with_resource(standing_by(options))

    from entronet.report.index import has_index, refresh_index
    from entronet.workflow.cache import discard_damaged, estimate, work_left
    from entronet.workflow.plan import make_plan
    from entronet.workflow.results import provenances

    settings = settings_from(config, changes, name, **of_dataset(given))
    if not settings.datasets:
        raise InputError("There is no dataset. Name a file, or list 'datasets' in the config.")
    is_dry = dry_run or bool({"-n", "--dry-run", "--dryrun"} & set(options))
    with nullcontext() if is_dry else sole_driver(out):
        # This downloads with a progress bar, and meets most faults.
        plan = make_plan(settings, out, is_named=name is not None or not source)
        for note in [*dict.fromkeys(plan.notes), *discard_damaged(plan, out)]:
            print(note, flush=True)
    left = work_left(plan, out)
    if is_dry and left:
        print("\n".join(estimate(left)), flush=True)
    if not left and not options:
        print("Everything was up to date.")
    elif not dry_run:
        launch(snakemake, plan, out, cores, options, slurm=slurm)
    if not is_dry and not work_left(plan, out):
        for result in plan.results:
            print_result(out / "results" / result, plan.notes)
        if has_index(results := out / "results"):
            refresh_index(results, provenances(results))
            if len(plan.results) > 1:
                print(f"All results: {results / 'index.html'}")


def _tune_libraries() -> None:
    """Set what libraries read as they are loaded, here and in the jobs."""
    # NumPy's idle threads would slow Snakemake's start. It sets this anew for each job.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Left alone, malloc hands each freed array back to the system and takes it again page by page,
    # which is a tenth of a run.
    malloc = {"mmap_threshold": 2**25, "trim_threshold": 2**27, "top_pad": 2**24}
    tunables = ":".join(f"glibc.malloc.{name}={value}" for name, value in malloc.items())
    os.environ.setdefault("GLIBC_TUNABLES", tunables)


def inspect(
    source: Annotated[str, typer.Argument(help=SOURCE)],
    annotation: Annotation = None,
    organism: Organism = None,
    platform: Platform = None,
    transpose: Transpose = None,
    gene_column: GeneColumn = None,
    measure: Measure = None,
    worksheet: Worksheet = None,
    sheet: Sheet = None,
    config: Config = None,
    changes: Changes = None,
) -> None:
    """Show what would be read: platforms, shapes and the samples' characteristics."""
    settings = settings_from(config, changes, None, **of_dataset(locals()))
    from entronet.cli import inspect as inspection

    for dataset in settings.datasets.values():
        print("\n".join(inspection.inspect(dataset, settings)))


def study(
    context: typer.Context,
    topic: Annotated[Literal["estimators", "networks"], typer.Argument(help="What to study.")],
    seed: Annotated[int, typer.Option(min=0)] = 0,
    out: Out = Path(),
    cores: Cores = None,
    slurm: Slurm = False,
) -> None:
    """Test the estimators or the criteria on simulations, and write a page of the findings."""
    from entronet.workflow.cache import discard_damaged
    from entronet.workflow.driver import use_writable_caches
    from entronet.workflow.launch import launch, standing_by
    from entronet.workflow.plan import plan_study

    use_writable_caches(out)
    plan = plan_study(topic, seed, out)
    for note in discard_damaged(plan, out):
        print(note, flush=True)
    options = context.obj or []
    with standing_by(options) as snakemake:
        launch(snakemake, plan, out, cores, options, f"study_{topic}", slurm=slurm)
    if not options:
        print(f"Report: {out / 'results' / 'studies' / topic / 'report.html'}")
