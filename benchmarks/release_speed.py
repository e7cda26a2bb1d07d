"""Whole runs against another checkout, and how their stages grow with the data.

    python benchmarks/release_speed.py CHECKOUT SERIES ANNOTATION

CHECKOUT runs with the same Python. SERIES and ANNOTATION are GSE994's files.
"""

import json
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median

from run_speed import ARACNE_ALONE, ENTRONET, GENES, REGULATORS, SAMPLES, fresh
from timing import expression, measured

from entronet.workflow.receipts import Receipt, receipts
from entronet.workflow.tasks import load_plan


def write(folder: Path, genes: int, samples: int, regulators: int) -> None:
    frame = expression(genes, samples)
    frame.to_csv(folder / "data.tsv", sep="\t")
    (folder / "regulators.txt").write_text("\n".join(frame.index[:regulators]) + "\n")


def against(checkout: str, folder: Path) -> Iterator[str]:
    other = {"PYTHONPATH": str(Path(checkout, "src").absolute())}
    write(folder, 300, SAMPLES, 30)
    for variables in ({}, other):
        fresh(folder, "data.tsv", runs=1, **variables)  # compiles
    write(folder, GENES, SAMPLES, REGULATORS)
    listed = "--regulators=regulators.txt"
    for task, options, runs in (
        ("File to ARACNE network", (listed, *ARACNE_ALONE), 7),
        ("Default run with regulators", (listed,), 3),
        ("Default run on all pairs", (), 2),
    ):
        run: Callable[..., tuple[float, float]] = partial(
            fresh, folder, "data.tsv", *options, runs=1
        )
        # In turn, so that a change in the machine's load falls on both.
        found = [(run(**other)[0], *run()) for _ in range(runs)]
        theirs, ours, memory = map(median, zip(*found, strict=True))
        yield f"| {task} | {ours:.1f} | {theirs:.1f} | {theirs / ours:.2f} | {memory:.1f} GiB |"
    yield estimates(folder / "out")


def new_contrast(series: str, annotation: str, folder: Path) -> str:
    run = *ENTRONET, "run", Path(series).absolute(), f"--annotation={Path(annotation).absolute()}"
    (folder / "one.smk").write_text('rule one:\n    output: "one"\n    shell: "touch one"\n')
    one_rule = sys.executable, "-m", "snakemake", "--cores=2", "--forceall", "-s", "one.smk"
    measured([*run, "--contrast=title=*former*"], folder)
    times = [
        (measured([*run, f"--contrast=title={groups}"], folder)[0], measured(one_rule, folder)[0])
        for groups in ("*current*,*never*", "*former*,*never*", "*current*,*former*")
    ]
    ours, theirs = map(median, zip(*times, strict=True))
    return f"A new contrast: {ours:.1f} s, {ours / theirs:.1f} times a one-rule workflow"


def growth(folder: Path) -> Iterator[str]:
    """Each stage's seconds and MB at ten times the genes, samples, cohorts and modulators."""
    for name, genes, samples, cohorts, modulators in (
        ("base", 1500, 200, 2, 3),
        ("genes", 15_000, 200, 2, 3),
        ("samples", 1500, 2000, 2, 3),
        ("cohorts", 1500, 2000, 20, 3),
        ("modulators", 1500, 200, 2, 30),
    ):
        frame = expression(genes, samples)
        for number in range(cohorts):
            frame.iloc[:, number::cohorts].to_csv(folder / f"c{number}.tsv", sep="\t")
        (folder / "regulators.txt").write_text("\n".join(frame.index[:150]))
        (folder / "modulators.txt").write_text("\n".join(frame.index[-modulators:]))
        rows = (f"{sample}\t{at // cohorts % 2}\n" for at, sample in enumerate(frame.columns))
        (folder / "sheet.tsv").write_text("sample\tarm\n" + "".join(rows))
        options = "--regulators=regulators.txt", "--modulators=modulators.txt", "--sheet=sheet.tsv"
        sources = (f"c{number}.tsv" for number in range(cohorts))
        fresh(folder, *sources, "--name=x", "--contrast=arm=1", *options, runs=1)
        seconds: dict[str, float] = defaultdict(float)
        memory: dict[str, float] = defaultdict(float)
        for entry in (folder / "out").glob("cache/*/*"):
            for each in receipts(entry):
                seconds[entry.parent.name] += each.core_seconds
                memory[entry.parent.name] = max(memory[entry.parent.name], each.memory_mb)
        stages = {stage: f"{seconds[stage]:.2f}/{memory[stage]:.0f}" for stage in sorted(seconds)}
        yield f"{name}: {json.dumps(stages)}\n{estimates(folder / 'out')}"


def estimates(project: Path) -> str:
    """The dry run's core time, largest job and disk, each over what the run took."""
    tasks = load_plan(next(project.glob("cache/plan/*/plan.json"))).tasks.values()
    done = _receipts(project)
    disk = sum(path.stat().st_size for path in project.glob("[cr]*/**/*")) / 1e6
    ratios = {
        "time": sum(t.seconds * t.chunks for t in tasks) / sum(each.core_seconds for each in done),
        "memory": max(t.memory_mb for t in tasks) / max(each.memory_mb for each in done),
        "disk": sum(t.disk_mb * t.chunks for t in tasks) / disk,
    }
    return "Estimate over actual: " + ", ".join(f"{n} {r:.2f}" for n, r in ratios.items())


def _receipts(project: Path) -> list[Receipt]:
    return [each for entry in project.glob("cache/*/*") for each in receipts(entry)]


def main(checkout: str, series: str, annotation: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        for line in against(checkout, Path(name)):
            print(line, flush=True)
        print(new_contrast(series, annotation, Path(name)), flush=True)
        for line in growth(Path(name)):
            print(line, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
