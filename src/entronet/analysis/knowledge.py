"""The user's own gene sets and known targets."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from entronet.core.stage import Output, stage


@dataclass(frozen=True)
class GeneSets:
    members: dict[str, list[str]]


@dataclass(frozen=True)
class KnownTargets:
    regulators: list[str]
    targets: list[str]
    weights: list[float]  # negative for repression


@stage(files=["gene_sets"], outputs={"sets": Output("sets.npz")})
def gene_sets(files: Mapping[str, Path]) -> GeneSets:
    """The sets of a GMT or GMX file."""
    from entronet.io.readers.sets import read_sets

    return GeneSets(read_sets(files["gene_sets"]))


@stage(files=["regulons"], outputs={"known": Output("known.npz")})
def known_targets(files: Mapping[str, Path]) -> KnownTargets:
    """The targets in a list of edges or in gene sets."""
    from entronet.io.readers.targets import read_targets

    return KnownTargets(*read_targets(files["regulons"]))
