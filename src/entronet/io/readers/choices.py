"""What the user has said about how a file is to be read."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

EVERY_MEASURE = "all"


@dataclass(frozen=True)
class Choices:
    """The settings of these names. What is None is told from the file."""

    platform: str | None = None
    transpose: bool | None = None
    gene_column: str | None = None
    measure: str | None = None
    worksheet: str | None = None
    organism: str = "auto"
    annotate: bool = True
    known_regulators: bool = False

    @classmethod
    def of(cls, scope: Mapping[str, Any]) -> "Choices":
        return cls(**{field.name: scope[f"dataset.{field.name}"] for field in fields(cls)})

    @property
    def takes_symbols(self) -> bool:
        """Whether a table's column of symbols names its rows."""
        return self.annotate and self.organism != "none" and not self.transpose

    @property
    def takes_every_column(self) -> bool:
        """Whether a column of numbers is read whatever it is called."""
        return bool(self.transpose) or self.measure == EVERY_MEASURE


AS_WRITTEN = Choices(transpose=False, gene_column="gene", measure=EVERY_MEASURE, organism="none")
"""For a matrix that entronet wrote."""
