"""What the samples can be coloured by, in the figures and in the page."""

from collections.abc import Iterable

from entronet.analysis.samples import Samples


def colourings(samples: Samples) -> dict[str, list[str]]:
    """Each sample's cluster, if there are several, and its label for each trait."""
    found = {"Clusters": [f"cluster {number}" for number in samples.cluster]}
    return (found if samples.cluster.max() > 1 else {}) | samples.traits


def levels_of(labels: Iterable[str]) -> list[str]:
    """In the order of a legend: 2 before 10, and the unknown last."""

    def order(level: str) -> tuple[bool, str, int, str]:
        return not level, level.rstrip("0123456789"), len(level), level

    return sorted(set(labels), key=order)
