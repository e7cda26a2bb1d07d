"""A dataset, as it was read and as it was prepared."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypedDict

import numpy as np

from entronet.core.arrays import Floats, Integers

if TYPE_CHECKING:
    import pandas as pd


CONTROL = "--Control"
"""Stands for the gene of a control probe, as it does in GEO."""
TRANSCRIPTS = {"rows": "transcripts"}
"""Part of `about` if a file says so of its rows."""


class Step(TypedDict):
    """What was done to the matrix, and its shape before and after."""

    action: str
    rows_before: int
    samples_before: int
    rows: int
    samples: int


@dataclass(frozen=True)
class Dataset:
    """Expression values, with what the user's other files say about their rows."""

    values: Floats  # [feature, sample], NaN where missing
    features: list[str]
    samples: list[str]
    about: dict[str, str] = field(default_factory=dict)  # title, summary, accession, platform, ...
    characteristics: dict[str, list[str]] = field(default_factory=dict)  # "" where unknown
    symbols: list[list[str]] | None = None  # the genes of each feature, given an annotation
    regulators: list[str] | None = None
    wanted_genes: list[str] | None = None
    wanted_samples: list[str] | None = None
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    outliers: list[str] = field(default_factory=list)  # samples that lie far from the others
    individual: Integers | None = None  # of each sample, if some repeat others
    pooled: Floats | None = None  # [gene, individual], if some samples repeat others
    freedom: float = 1.0
    """The share of the samples' degrees of freedom that preparation left, or 0 if too few are
    independent to test anything."""
    cohort: Integers | None = None  # of each column of `pooled`, if cohorts were joined
    organism: str | None = None  # "human" or "mouse", if the genes are theirs
    identifiers: dict[str, str] = field(default_factory=dict)
    """Once rows are genes: the name that a gene's row was given, where that was another."""
    dropped: dict[str, list[str]] = field(default_factory=dict)
    """The genes of the rows that each step dropped, by its action. A gene may have other rows."""

    @property
    def is_sparse(self) -> bool:
        """Many cells' values are a `csr_array` of SciPy's, until preparation has chosen genes."""
        return hasattr(self.values, "nnz")

    @property
    def independent_values(self) -> Floats:
        """The columns that the networks count."""
        return self.values if self.pooled is None else self.pooled

    @property
    def individuals(self) -> Integers:
        """Each sample's individual, from 0."""
        if self.individual is None:
            return np.arange(len(self.samples))
        return np.unique(self.individual, return_inverse=True)[1]

    @property
    def expression(self) -> "pd.DataFrame":
        """Features in rows and samples in columns."""
        import pandas as pd

        names = pd.Index(self.features), pd.Index(self.samples)
        if self.is_sparse:
            return pd.DataFrame.sparse.from_spmatrix(self.values, *names).fillna(0)  # type: ignore[attr-defined, no-any-return]
        return pd.DataFrame(self.values, *names, copy=False)

    @property
    def sample_table(self) -> dict[str, list[str]]:
        """The characteristics, after `sample`, which is the samples' own names."""
        described = self.characteristics.items()
        return {"sample": self.samples} | {k + " label" * (k == "sample"): v for k, v in described}

    def sources_first(self) -> tuple[Integers, int]:
        """The rows with the regulators first, and how many they are. Without a list, all are."""
        regulators = set(self.regulators or self.features)
        is_source = np.array([gene in regulators for gene in self.features])
        return np.argsort(~is_source, kind="stable"), int(is_source.sum())

    def after(self, action: str, **changes: Any) -> "Dataset":
        """A changed copy, with the change on record."""
        changed = replace(self, **changes)
        step = Step(
            action=action,
            rows_before=len(self.features),
            samples_before=len(self.samples),
            rows=len(changed.features),
            samples=len(changed.samples),
        )
        return replace(changed, steps=[*self.steps, step])

    def keeping(self, rows: Integers, action: str) -> "Dataset":
        """A copy with only these rows, and the reason on record."""
        lost = np.delete(np.arange(len(self.features)), rows).tolist()
        genes = [
            g for at in lost for g in (self.symbols[at] if self.symbols else [self.features[at]])
        ]
        return self.after(
            action,
            dropped=self.dropped | {action: self.dropped.get(action, []) + genes},
            values=self.values[rows],
            features=[self.features[row] for row in rows],
            symbols=self.symbols and [self.symbols[row] for row in rows],
        )

    def of_samples(self, columns: Integers, action: str) -> "Dataset":
        """A copy with only these samples, and the reason on record."""
        return self.after(
            action,
            values=self.values[:, columns],
            samples=[self.samples[at] for at in columns],
            individual=None if self.individual is None else self.individual[columns],
            characteristics={k: [v[at] for at in columns] for k, v in self.characteristics.items()},
        )

    def warned(self, warning: str) -> "Dataset":
        return replace(self, warnings=[*self.warnings, warning])
