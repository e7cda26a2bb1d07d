"""How well regulators, changed links and modules are found, and how seldom chance gives any.

    python benchmarks/answers.py DATA ranks|targets|labels|activity|scoring|links|modules

DATA has geo/ and cohorts/, with the files named below. `activity` and `scoring` need decoupler, and
`modules` R's WGCNA, whose result and time it keeps in the current folder.
"""

import subprocess
import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from timing import best_time

import entronet
from entronet.analysis.changes import Changes, changes
from entronet.analysis.modules import Modules, modules
from entronet.analysis.regulons import Regulons, regulons
from entronet.analysis.rewiring import NOTHING, rewired, rewiring
from entronet.core.dataset import Dataset
from entronet.core.files import text_digest
from entronet.prepare import prepare

Rows = Iterator[tuple[object, ...]]
DATA, FDR = Path(sys.argv[1]), 0.05
CONTRASTS = [
    ("GSE994", "title=*current*,*never*", "MAFG NFE2L2"),
    ("breast_scanb", "er_status=1,0", "ESR1 GATA3"),
    ("breast_scanb", "nhg=G3,G1", "FOXM1 MYBL2"),
    ("leukemia_all", "bt=T*,B*", "TCF7 GATA3"),
    ("leukemia_all", "mol.biol=ALL1/AF4,NEG", "MEIS1 HOXA9"),
    ("leukemia_all", "mol.biol=E2A/PBX1,NEG", "PBX1"),
    ("pbmc_sorted", "type=bcells", "SPIB PAX5"),
    ("pbmc_sorted", "type=monocytes", "SPI1"),
    ("pbmc_sorted", "type=nk", "TBX21 EOMES"),
    ("pbmc_sorted", "type=regulatoryt", "FOXP3"),
]
TUMOURS = "leukemia_all", "breast_scanb", "ovary_gse51088"
WGCNA = """suppressMessages(library(WGCNA)); x <- t(read.delim("{0}.tsv", row.names = 1))
time <- system.time(found <- blockwiseModules(x, power = 6, TOMType = "unsigned",
  minModuleSize = 30, reassignThreshold = 0, mergeCutHeight = 0.25, numericLabels = TRUE,
  pamRespectsDendro = FALSE))
writeLines(as.character(c(time[1], found$colors)), "{0}.wgcna")"""


@cache
def cohort(name: str) -> Dataset:
    if name == "GSE994":
        read = entronet.read(DATA / "geo/GSE994_series_matrix.txt.gz", DATA / "geo/GPL96.txt.gz")
    else:
        folder = DATA / "cohorts" / name
        read = entronet.read(folder / "expression.tsv.gz", sheet=folder / "samples.tsv")
    return prepare(read, "auto")


@cache
def learnt(name: str) -> tuple[Regulons, Modules]:
    return regulons(cohort(name), None), modules(cohort(name), None)


def compared(
    dataset: Dataset, parents: tuple[Regulons, Modules], contrast: str, *, links: bool = False
) -> Changes:
    pairs = rewiring(dataset, contrast, [], FDR, 0, 1, 1) if links else NOTHING
    return changes(
        dataset, np.ones(len(dataset.samples), int), *parents, [pairs], contrast, [], FDR
    )


def simulated(values: np.ndarray, is_first: np.ndarray, regulators: int = 0) -> Dataset:
    genes, samples = (f"G{at}" for at in range(len(values))), map(str, range(len(is_first)))
    groups = {"group": np.where(is_first, "a", "b").tolist()}
    dataset = Dataset(values.astype(np.float32), list(genes), list(samples), characteristics=groups)
    return replace(dataset, regulators=dataset.features[:regulators] or None)


def ranks() -> Rows:
    yield "Cohort", "Contrast", "Regulators", "Places of the expected ones", "By own expression"
    for name, contrast, expected in CONTRASTS:
        table = pd.DataFrame(compared(cohort(name), learnt(name), contrast).regulators)
        sizes = table.set_index("regulator")[["score", "expression"]].abs()
        places = sizes.rank(ascending=False, method="first").astype(int).loc[expected.split()]
        best = ", ".join(f"{gene} {place}" for gene, place in places.score.items())
        yield name, f"`{contrast}`", len(table), best, ", ".join(map(str, places.expression))


def targets() -> Rows:
    """The known edges among each regulator's 50 targets, over those among 50 genes at random."""
    yield "Cohort", "Regulons", "The ranking's best 50", "Spearman's best 50"
    for name in TUMOURS:
        dataset, found = cohort(name), learnt(name)[0]
        gold = pd.read_csv(DATA / "cohorts" / name / "gold.tsv", sep="\t", header=None)
        known = gold[gold[1].isin(dataset.features)].groupby(0)[1].agg(set)
        frame = dataset.expression
        ranking = entronet.infer(
            frame, found.names, normalize={"method": "none"}, criteria="aracne", top=400_000
        ).ranking
        assert ranking is not None
        turned = ranking.rename(columns={"source": "target", "target": "source"})
        both = pd.concat([ranking, turned]).sort_values("score", ascending=False)
        scores = stats.zscore(frame.rank(axis=1), axis=1)
        links = pd.DataFrame(scores[found.own_gene] @ scores.T, found.names, frame.index).abs()
        lists = (
            dict(
                zip(found.names, np.array(found.genes)[found.target.reshape(-1, 50)], strict=True)
            ),
            both.groupby("source").target.agg(lambda own: list(own[:50])),
            {gene: row.nlargest(51).index[1:] for gene, row in links.iterrows()},
        )
        scored = known.index.intersection(found.names)
        folds = (
            sum(len(known[gene] & set(own[gene])) for gene in scored)
            / sum(len(known[gene]) * len(own[gene]) / len(frame) for gene in scored)
            for own in lists
        )
        yield name, *(f"{fold:.1f}" for fold in folds)


def labels(runs: int = 20) -> Rows:
    yield "Cohort", "Groups", "Runs", "With a regulator", "With a link", "With neither"
    splits = [("GSE994", 34, 23), ("GSE994", 10, 10), ("leukemia_all", 33, 95)]
    for name, *sizes in [*splits, ("ovary_gse51088", 86, 86), ("breast_scanb", 80, 320)]:
        rng, dataset, found = np.random.default_rng(0), cohort(name), []
        marks = np.repeat(["a", "b", ""], [*sizes, len(dataset.samples) - sum(sizes)])
        for _ in range(runs):
            drawn = replace(dataset, characteristics={"group": rng.permutation(marks).tolist()})
            result = compared(drawn, learnt(name), "group=a,b", links=True)
            found.append((min(result.regulators["q"]) <= FDR, bool(result.rewired["q"])))
        groups = " and ".join(map(str, sizes))
        yield name, groups, runs, *np.sum(found, axis=0), runs - np.any(found, axis=1).sum()


def hidden_activity(seed: int, samples: int, link: float, trends: float) -> Dataset:
    """Of 60 regulators, the first 8 differ in activity by one standard deviation, and in mRNA by a
    tenth. The next 8 differ in mRNA alone. `link` is the correlation of the two within a group."""
    rng, is_first = np.random.default_rng(seed), np.arange(samples) % 2 == 0
    mrna, shifts = rng.normal(size=(60, samples)), rng.choice([-1, 1], (16, 1)) * is_first
    active = link * mrna + np.sqrt(1 - link**2) * rng.normal(size=mrna.shape)
    active[:8] += shifts[:8]
    mrna[:16] += shifts * np.repeat([0.1, 1], 8)[:, None]
    effects = np.eye(60).repeat(25, axis=0) * rng.uniform(0.4, 1, (1500, 1))
    effects *= rng.choice([-1, 1], (1500, 1), p=[0.3, 0.7])
    effects[::3] += np.eye(60)[rng.integers(60, size=500)] * rng.normal(0, 0.5, (500, 1))
    values = np.vstack([mrna, effects @ active, np.zeros((500, samples))])
    values[60:] += rng.normal(0, 0.8, values[60:].shape)
    values += trends * rng.normal(size=(len(values), 3)) @ rng.normal(size=(3, samples))
    return simulated(values, is_first, 60)


def activity(runs: int = 20) -> Rows:
    """AUROC. ULM gets the genes' t statistics and the same regulons."""
    import decoupler  # type: ignore[import-not-found]

    yield "Samples", "Link", "Trends", "Activity", "Own expression", "ULM", "ULM with our weights"
    for design in [(100, 0.8, 0), (100, 0.5, 0), (100, 0.8, 0.5), (40, 0.8, 0), (200, 0.5, 0.5)]:
        areas = []
        for seed in range(runs):
            dataset = hidden_activity(seed, *design)
            found, frame = regulons(dataset, None), dataset.expression.T
            table = compared(dataset, (found, modules(dataset, None)), "group=a,b").regulators
            ends = np.array(found.names)[found.regulator], np.array(found.genes)[found.target]
            net = pd.DataFrame({"source": ends[0], "target": ends[1]})
            t = pd.DataFrame([stats.ttest_ind(frame[::2], frame[1::2])[0]], ["t"], frame.columns)
            every = [pd.Series(table["score"], table["regulator"]), t.iloc[0]]
            for weight in (found.mor * found.likelihood, np.sign(found.mor) * found.likelihood**3):
                every.append(decoupler.mt.ulm(t, net.assign(weight=weight))[0].iloc[0])
            sizes = np.array([each[found.names].abs() for each in every])
            areas.append(stats.mannwhitneyu(sizes[:, :8], sizes[:, 8:], axis=1).statistic / 8 / 52)
        yield *design, *(f"{area:.3f}" for area in np.mean(areas, axis=0))


def scoring() -> Rows:
    """Seconds to find the regulons and score each sample, and for ULM to do only the second."""
    import decoupler

    yield "Cohort", "entronet", "ULM"
    for name in ("GSE994", "breast_scanb"):
        dataset, found = cohort(name), learnt(name)[0]
        ends = np.array(found.names)[found.regulator], np.array(found.genes)[found.target]
        net = pd.DataFrame({"source": ends[0], "target": ends[1], "weight": found.mor})
        ulm = partial(decoupler.mt.ulm, dataset.expression.T, net)
        yield name, *(f"{best_time(work):.2f}" for work in (partial(regulons, dataset, None), ulm))


def links(runs: int = 10) -> Rows:
    """Of 4,000 genes in 80 and 180 samples, 50 pairs correlate at 0.85 in one group alone."""
    yield "Linked in", "Means", "Found", "False", "Links without the pairs"
    for size in (80, 180):
        for shift in (0, 2):
            counts = np.zeros(3)
            for seed in range(runs):
                rng, is_first = np.random.default_rng(seed), np.arange(260) < size
                plain = rng.normal(size=(4000, 260))
                linked = plain.copy()
                linked[50:100, :size] = 0.85 * plain[:50, :size] + 0.527 * plain[50:100, :size]
                means = rng.normal(0, shift, (4000, 1)) * is_first
                datasets = (simulated(values + means, is_first) for values in (linked, plain))
                found, spurious = (
                    rewired([rewiring(each, "group=a,b", [], FDR, 0, 1, 1)], each, FDR)
                    for each in datasets
                )
                pairs = set(map(frozenset, zip(found["source"], found["target"], strict=True)))
                true = len(pairs & {frozenset((f"G{at}", f"G{at + 50}")) for at in range(50)})
                counts += true, len(pairs) - true, len(spurious["q"])
            shares = f"{counts[0] / 50 / runs:.1%}", f"{counts[1] / counts[:2].sum():.1%}"
            yield size, "shifted" if shift else "equal", *shares, int(counts[2])


def recovery(module: np.ndarray, genes: list[str]) -> float:
    """Each Reactome set's best F1 with a module, averaged over those with 15 to 300 genes."""
    sizes, of_genes, best = np.bincount(module), dict(zip(genes, module, strict=True)), []
    for line in (DATA / "cohorts/reactome.gmt").read_text().splitlines():
        own = [of_genes[gene] for gene in line.split("\t")[2:] if gene in of_genes]
        if 15 <= len(own) <= 300:
            best.append(max((2 * np.bincount(own, minlength=len(sizes)) / (sizes + len(own)))[1:]))
    return float(np.mean(best))


def module_scores() -> Rows:
    """On the 5,000 most variable genes, and again with 500 of them shuffled and added."""
    yield "Cohort", "Modules", "Our F1", "WGCNA's", "Ratio", "Times as fast", "Strays"
    for name in ("GSE994", *TUMOURS):
        rows = np.sort(np.argsort(-np.nanvar(cohort(name).values, axis=1))[:5000])
        dataset = cohort(name).keeping(rows, "")
        stem = f"{name}-{text_digest(str(dataset.features))}"  # a result is for these genes
        if not Path(f"{stem}.wgcna").exists():
            dataset.expression.to_csv(f"{stem}.tsv", sep="\t")
            subprocess.run(["Rscript", "-e", WGCNA.format(stem)], check=True, capture_output=True)
        seconds, *theirs = np.loadtxt(f"{stem}.wgcna")
        ours = modules(dataset, None).of_genes
        both, rng = (ours, np.array(theirs, int)), np.random.default_rng(0)
        scores = [recovery(each, dataset.features) for each in (*both, *map(rng.permutation, both))]
        speed = seconds / best_time(partial(modules, dataset, None), 2)
        added = rng.permuted(dataset.values[::10], axis=1)
        genes = [*dataset.features, *(f"shuffled {at}" for at in range(len(added)))]
        mixed = replace(dataset, values=np.vstack([dataset.values, added]), features=genes)
        joined = np.mean(modules(mixed, None).of_genes[len(rows) :] > 0)
        shown = (f"{scores[at]:.3f} ({scores[at + 2]:.3f})" for at in (0, 1))
        counts = " and ".join(str(each.max()) for each in both)
        yield name, counts, *shown, f"{scores[0] / scores[1]:.1f}", f"{speed:.0f}", f"{joined:.1%}"


if __name__ == "__main__":
    tables = {each.__name__: each for each in (ranks, targets, labels, activity, scoring, links)}
    for at, row in enumerate((tables | {"modules": module_scores})[sys.argv[2]]()):
        print(f"| {' | '.join(map(str, row))} |", flush=True)
        if not at:
            print("| --- " * len(row) + "|")
