"""A dataset, as it was read and as it was prepared."""

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypedDict

from entronet.arrays import Floats, Integers

if TYPE_CHECKING:
    import pandas as pd


class Step(TypedDict):
    """What was done to the matrix, and the shape that it left."""

    action: str
    rows: int
    samples: int


@dataclass(frozen=True)
class Dataset:
    """Expression values, with what the user's other files say about their rows."""

    values: Floats  # [feature, sample], NaN where missing
    features: list[str]
    samples: list[str]
    about: dict[str, str] = field(default_factory=dict)  # title, summary, accession, platform
    symbols: list[list[str]] | None = None  # the genes of each feature, given an annotation
    regulators: list[str] | None = None
    steps: list[Step] = field(default_factory=list)

    @property
    def expression(self) -> "pd.DataFrame":
        """Features in rows and samples in columns."""
        import pandas as pd

        return pd.DataFrame(self.values, pd.Index(self.features), pd.Index(self.samples))

    def after(self, action: str, **changes: Any) -> "Dataset":
        """A changed copy, with the change on record."""
        changed = replace(self, **changes)
        step = Step(action=action, rows=len(changed.features), samples=len(changed.samples))
        return replace(changed, steps=[*self.steps, step])

    def keeping(self, rows: Integers, action: str) -> "Dataset":
        """A copy with only these rows, and the reason on record."""
        return self.after(
            action,
            values=self.values[rows],
            features=[self.features[row] for row in rows],
            symbols=self.symbols and [self.symbols[row] for row in rows],
        )
