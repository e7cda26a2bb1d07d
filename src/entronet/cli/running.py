"""The commands that read a dataset or run the workflow."""

import json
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
    option,
    settings_from,
)
from entronet.core.errors import InputError, counted


def run(
    context: typer.Context,
    source: Annotated[
        list[str] | None, typer.Argument(help=f"{SOURCE} Several are joined.")
    ] = None,
    annotation: Annotation = None,
    organism: Organism = None,
    regulators: Annotated[
        str | None, option("A list of regulators, or known for the transcription factors.")
    ] = None,
    gold_standard: Annotated[
        Path | None, option("Known edges, to score the result against.")
    ] = None,
    genes: Annotated[Path | None, option("A list of the genes to keep.")] = None,
    platform: Platform = None,
    transpose: Transpose = None,
    gene_column: GeneColumn = None,
    measure: Measure = None,
    worksheet: Worksheet = None,
    sheet: Sheet = None,
    samples: Annotated[Path | None, option("A list of the samples to keep.")] = None,
    select: Annotated[
        list[str] | None,
        option("Keep samples by tissue=liver or title=*smoker*. May be repeated."),
    ] = None,
    split_by: Annotated[str | None, option("One network a group: sex, or title=*a*,*b*.")] = None,
    covariates: Annotated[
        str | None, option("To regress out, such as batch,age or cluster.")
    ] = None,
    unit: Annotated[
        str | None, option("What names each sample's individual, such as donor. Each counts once.")
    ] = None,
    contrast: Annotated[
        str | None, option("Groups to compare: status=1,0, or status=1 against the rest.")
    ] = None,
    regulons: Annotated[Path | None, option("Known targets of regulators, to score too.")] = None,
    gene_sets: Annotated[Path | None, option("A GMT file of sets to name modules by.")] = None,
    time: Annotated[str | None, option("What has each sample's time, to tell direction.")] = None,
    series: Annotated[str | None, option("What names each sample's time course.")] = None,
    perturbed: Annotated[
        str | None, option("What names the genes that were knocked out or changed in each sample.")
    ] = None,
    modulators: Annotated[
        Path | None, option("A list of genes to test for changing a regulator's effect.")
    ] = None,
    name: Annotated[str | None, option("The results' folder. Default: from SOURCE.")] = None,
    config: Config = None,
    changes: Changes = None,
    out: Out = Path(),
    cores: Cores = None,
    slurm: Slurm = False,
    dry_run: Annotated[
        bool, option("Only show the jobs, with their time, memory and disk.", "--dry-run", "-n")
    ] = False,
) -> None:
    """Infer networks and write a report. Options after -- go to Snakemake."""
    # NumPy's idle threads would slow Snakemake's start. It sets this anew for each job.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    from entronet.workflow.driver import sole_driver, use_writable_caches
    from entronet.workflow.launch import launch, standing_by

    options = context.obj or []
    use_writable_caches(out)
    snakemake = context.with_resource(standing_by(options))

    from entronet.report.index import has_index
    from entronet.workflow.cache import discard_damaged, estimate, work_left
    from entronet.workflow.plan import make_plan

    settings = settings_from(
        config,
        changes,
        name,
        source=source or None,
        annotation=annotation,
        regulators=regulators,
        gold_standard=gold_standard,
        genes=genes,
        platform=platform,
        transpose=transpose,
        organism=organism,
        gene_column=gene_column,
        measure=measure,
        worksheet=worksheet,
        sheet=sheet,
        samples=samples,
        select=select or None,
        split_by=split_by,
        covariates=covariates,
        unit=unit,
        time=time,
        series=series,
        perturbed=perturbed,
        modulators=modulators,
        contrast=contrast,
        regulons=regulons,
        gene_sets=gene_sets,
    )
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
            _print_result(out / "results" / result, plan.notes)
        if len(plan.results) > 1 and has_index(out / "results"):
            print(f"All results: {out / 'results' / 'index.html'}")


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
    from entronet.cli import inspect as inspection

    options = {
        "annotation": annotation,
        "platform": platform,
        "transpose": transpose,
        "organism": organism,
        "gene_column": gene_column,
        "measure": measure,
        "worksheet": worksheet,
        "sheet": sheet,
    }
    settings = settings_from(config, changes, None, source=source, **options)
    for dataset in settings.datasets.values():
        print("\n".join(inspection.inspect(dataset, settings)))


def _print_result(folder: Path, said: list[str]) -> None:
    from entronet.settings.labels import CRITERIA, by_chance

    result = json.loads((folder / "provenance.json").read_text())
    print(
        f"{folder.name}: {counted(result['genes'], 'gene')}, {counted(result['samples'], 'sample')}"
    )
    print("\n".join([*result["answer"], "Preparation:"]))
    for step in result["steps"]:
        print(f"  {step['action']}")
    print(f"Significant pairs: {result['significant_pairs']:,} of {result['pairs']:,}")
    for criterion, edges in result["edges"].items():
        chance = by_chance(result["expected_false_edges"][criterion])
        share = f", of which chance may give {chance}" if edges else ""
        print(f"{CRITERIA[criterion]} network: {counted(edges, 'edge')}{share}")
    if result["ranked_pairs"]:
        print(f"Ranking: {counted(result['ranked_pairs'], 'pair')}")
    for name, score in result["evaluation"].items():
        cut = ", precision {precision:.2f}, recall {recall:.2f}" if name in CRITERIA else ""
        figures = ("AUPR {aupr:.3f}" + cut).format(**score)
        print(f"Against the gold standard, {CRITERIA.get(name, name)}: {figures}")
    for warning in result["warnings"]:
        if f"Warning: {warning}" not in said:
            print(f"Warning: {warning}")
    print(f"Report: {folder / 'report.html'}")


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
