"""What `infer` returns."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from entronet.analysis.answer import Answer
from entronet.analysis.cautions import cautions
from entronet.analysis.direction.directed import directed_table
from entronet.analysis.modulation.modulators import ranking_table, triplet_table
from entronet.analysis.tables import Table, typed
from entronet.core.arrays import columns
from entronet.core.chain import InMemory
from entronet.core.dataset import Dataset, Step
from entronet.core.errors import InputError, a_few, counted
from entronet.core.stage import Parent
from entronet.export.bundle import Bundle
from entronet.io.tables import Column, Numbered
from entronet.network.criteria.evidence import Evidence
from entronet.network.edges import Network
from entronet.network.explain import Explanation, explain
from entronet.network.variants import NETWORKS
from entronet.ranking import Ranking
from entronet.settings.labels import NAMES

if TYPE_CHECKING:
    import networkx as nx
    from matplotlib.figure import Figure


class Inference:
    """What `infer` found. Each DataFrame has the columns of the result's file of its name."""

    networks: dict[str, pd.DataFrame]
    """By criterion: `source`, `target`, `mi`, `q` and `spearman`, with the best edge first."""
    ranking: pd.DataFrame | None
    """`source`, `target`, `score` and its parts, unless `ranking.enabled` is false."""
    directed: pd.DataFrame | None
    """With times or perturbations: `source`, `target`, `score` and the evidence."""
    modulators: pd.DataFrame | None
    """With modulators: the significant triplets of `modulator`, `source` and `target`."""
    modulator_ranking: pd.DataFrame | None
    """With modulators: how many pairs each changes, with the most first."""
    expected_false: float
    """How many of the significant pairs chance is expected to give, at most."""
    expected_false_edges: dict[str, float]
    """The same for the edges of each network."""
    expression: pd.DataFrame
    """The prepared matrix."""
    steps: list[Step]
    """What was done to prepare it."""
    warnings: list[str]
    """What to know before trusting the result, as at the top of the report."""

    def __init__(self, stages: InMemory) -> None:
        self._stages = stages
        dataset: Dataset = stages.one("prepare")
        self._answer = Answer(*map(stages.one, ("samples", "modules", "regulons", "changes")))
        networks = {network.criterion: network for network in stages.each(NETWORKS)}
        ranking, threshold = stages.one("ranking"), stages.one("threshold")
        self.networks = {name: _pairs(network) for name, network in networks.items()}
        self.ranking = ranking and _pairs(ranking)
        self.expected_false = threshold.false
        self.expected_false_edges = {name: network.false for name, network in networks.items()}
        self.expression, self.steps = dataset.expression, dataset.steps
        self.warnings = cautions(dataset, self._answer, threshold, networks)
        directed, modulators = stages.one("directed"), stages.one("modulators")
        self.directed = directed and _frame(directed_table(directed))
        self.modulators = modulators and _frame(triplet_table(modulators))
        self.modulator_ranking = modulators and _frame(ranking_table(modulators))
        self._experiments = [found.summary for found in (directed, modulators) if found]
        self.warnings = self.warnings + [
            text for own in self._experiments for text in own["warnings"]
        ]

    def __repr__(self) -> str:
        genes, samples = self.expression.shape
        edges = (f"{NAMES[name]} {len(own):,}" for name, own in self.networks.items())
        lines = [
            f"entronet result: {counted(genes, 'gene')}, {counted(samples, 'sample')}",
            *self._answer.lines(examples=2),
            *(own["line"] for own in self._experiments),
            f"Edges: {', '.join(edges)}",
        ]
        if self.warnings:
            lines.append(f"See .warnings for {counted(len(self.warnings), 'warning')}.")
        return "\n".join(lines)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """Each gene's module and its number of edges."""
        bundle: Bundle = self._stages.one("exports")
        return _frame(bundle.table)

    @cached_property
    def samples(self) -> pd.DataFrame:
        """Each sample's characteristics, cluster, first components and flags."""
        return _small(self._answer.samples.table)

    @cached_property
    def drivers(self) -> pd.DataFrame:
        """What explains the samples' components and clusters."""
        return _small(self._answer.samples.drivers)

    @cached_property
    def modules(self) -> pd.DataFrame:
        """Each module's name, size and hubs, and the characteristics that it follows."""
        return _small(self._answer.modules.table)

    @cached_property
    def enrichment(self) -> pd.DataFrame:
        """The gene sets that are significant in each module."""
        return _small(self._answer.modules.enrichment)

    @cached_property
    def eigengenes(self) -> pd.DataFrame:
        """Modules by samples."""
        found = self._answer.modules
        numbers = pd.Index(found.table["module"], name="module")
        return pd.DataFrame(found.eigengenes, numbers, pd.Index(found.samples))

    @cached_property
    def regulon(self) -> pd.DataFrame | None:
        """Each regulator's targets. None if no regulator is given or known."""
        return _frame(self._answer.regulons.table) if self._answer.regulons.names else None

    @cached_property
    def activity(self) -> pd.DataFrame | None:
        """Regulators by samples. None if no regulator is given or known."""
        found = self._answer.regulons
        names = pd.Index(found.names, name="regulator")
        return pd.DataFrame(found.activity, names, pd.Index(found.samples)) if found.names else None

    @cached_property
    def regulators(self) -> pd.DataFrame | None:
        """With a contrast: the regulators, with those whose activity differs most first."""
        return _small(self._answer.changes.regulators) if self._answer.changes else None

    @cached_property
    def changed_modules(self) -> pd.DataFrame | None:
        """With a contrast: the modules, with those whose eigengenes differ most first."""
        return _small(self._answer.changes.modules) if self._answer.changes else None

    @cached_property
    def rewired(self) -> pd.DataFrame | None:
        """With a contrast: the pairs whose link differs significantly."""
        return _small(self._answer.changes.rewired) if self._answer.changes else None

    @cached_property
    def cohorts(self) -> pd.DataFrame | None:
        """With several: the samples and genes of each, and its agreement with the others."""
        found = self._stages.each(Parent("join", "cohorts"))
        return pd.DataFrame(vars(found[0])) if found else None

    def why(self, first: str, second: str) -> Explanation:
        """Why two genes are linked in each network, or are not.

        Parameters
        ----------
        first, second
            The names of two analysed genes.
        """
        stages, zero_one = self._stages, {"criterion": "zero_one"}
        evidence = Evidence(
            stages.one("discretize"),
            stages.each(Parent("pairs", "blocks"))[0],
            stages.one("threshold"),
            stages.one("triplet_null", zero_one) if "zero_one" in self.networks else None,
            stages.scope["entropy.estimator"],
        )
        return explain(evidence, stages.scope, self.expected_false_edges, first, second)

    def graph(self, name: str | None = None) -> "nx.Graph[str]":
        """A network, or the `"ranking"`, for NetworkX.

        Parameters
        ----------
        name
            A key of `networks`, or `"ranking"`. By default the sparsest network.

        Returns
        -------
        Graph
            Its nodes are the linked genes, with the columns of `genes`. Edges have their table's.
        """
        import networkx as nx

        tables = self.networks | ({} if self.ranking is None else {"ranking": self.ranking})
        edges = tables[_one_of(name, list(tables), "network")]
        graph: nx.Graph[str] = nx.from_pandas_edgelist(edges, edge_attr=True)
        nx.set_node_attributes(graph, self.genes.set_index("gene").to_dict("index"))
        return graph

    def plot(self, name: str | None = None, *, by: str | None = None) -> "Figure":
        """A Matplotlib figure of the regulators, the samples or the modules.

        Parameters
        ----------
        name
            `"regulators"`, which needs a contrast, `"samples"` or `"modules"`. By default the
            first of those that there is.
        by
            The characteristic that colours the samples. By default their clusters, or else the
            one that explains most.
        """
        from entronet.report import answers
        from entronet.report.colourings import colourings
        from entronet.report.drawing import as_svg

        samples, modules, changes = self._answer.samples, self._answer.modules, self._answer.changes
        ways = list(colourings(samples))
        colouring = _one_of(by, ways, "characteristic") if by or ways else ""
        drawers = {"samples": partial(answers.draw_samples, samples, colouring)}
        if changes and changes.regulators["q"] and not by:
            drawers = {"regulators": partial(answers.draw_regulators, changes)} | drawers
        if len(modules.eigengenes):
            drawers["modules"] = partial(answers.draw_modules, modules, samples)
        figure = drawers[_one_of(name, list(drawers), "figure")]()
        vars(figure)["_repr_svg_"] = partial(as_svg, figure)  # for notebooks without pyplot
        return figure

    def save(self, folder: str | PathLike[str]) -> Path:
        """Write the result's folder, with its report, as `entronet run` does.

        Parameters
        ----------
        folder
            Where report.html and the tables go. It is returned as a Path.
        """
        from entronet.workflow.saving import save_result

        save_result(self._stages, Path(folder))
        return Path(folder)


def _one_of(name: str | None, names: Sequence[str], what: str) -> str:
    if name is not None and name not in names:
        raise InputError(f"This result has no {what} {name!r}, only {a_few(names)}.")
    return name or names[0]


def _frame(table: Mapping[str, Column]) -> pd.DataFrame:
    def cells(column: Column) -> Any:
        return pd.Index(column.names)[column.places] if isinstance(column, Numbered) else column

    return pd.DataFrame({name: cells(column) for name, column in table.items()})


def _small(table: Table) -> pd.DataFrame:
    return _frame(typed(table))


def _pairs(found: Network | Ranking) -> pd.DataFrame:
    ends = {end: Numbered(found.genes, getattr(found, end)) for end in ("source", "target")}
    return _frame({**columns(found), **ends})
