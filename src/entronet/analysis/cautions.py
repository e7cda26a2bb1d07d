"""What a reader of a result must know: the same from the command, the report and Python."""

import shlex
from collections.abc import Iterator, Mapping

from entronet.analysis.components import Components
from entronet.core.characteristics import as_numbers, labels_of
from entronet.core.dataset import Dataset
from entronet.network.edges import Network, shared_edges
from entronet.network.threshold import Threshold
from entronet.settings.labels import CRITERIA

FEW_SAMPLES = 30
SAMPLES_TO_TELL_CRITERIA_APART = 500
"""Where 0-1 starts to find the weak sides of the study's triangles: see docs/methods.md."""


def cautions(
    dataset: Dataset, components: Components, threshold: Threshold, networks: Mapping[str, Network]
) -> list[str]:
    """Preparation's warnings, and those that follow from the networks."""
    if not dataset.freedom:  # preparation has said why the networks are empty
        return dataset.warnings
    power = _power(dataset.independent_values.shape[1], threshold, networks)
    has_edges = any(len(network.mi) for network in networks.values())
    source = _main_source(dataset, components, threshold) if has_edges else ()
    return [*dataset.warnings, *power, *source]


def _power(samples: int, threshold: Threshold, networks: Mapping[str, Network]) -> Iterator[str]:
    advice = (
        "Fewer genes (filter.most_variable) or a list of --regulators give the test more power."
    )
    empty = [
        name for key, name in CRITERIA.items() if key in networks and not len(networks[key].mi)
    ]
    if not threshold.significant:
        yield (
            "No pair of genes shares more information than chance explains, so the networks are "
            f"empty. Either the genes are independent, or {samples:,} samples are too few to test "
            f"{threshold.observed[0]:,} pairs. {advice}"
        )
    elif empty:
        yield (
            f"No edge is left under {' or '.join(empty)}. Most significant pairs are indirect, and "
            f"with {samples:,} samples chance could explain too many of the rest. {advice}"
        )
    elif samples < FEW_SAMPLES:
        yield f"With {samples} samples only the very strongest links can be found."
    if samples < SAMPLES_TO_TELL_CRITERIA_APART and _criteria_agree(networks):
        yield (
            f"0-1 and ARACNE give nearly the same network. With {samples} samples the "
            "conditional test seldom finds the weak side of a triangle, which is 0-1's gain."
        )


def _criteria_agree(networks: Mapping[str, Network]) -> bool:
    if not (shared := shared_edges(networks)):
        return False
    return shared >= 0.9 * max(len(networks[name].mi) for name in ("aracne", "zero_one"))


def _main_source(dataset: Dataset, components: Components, threshold: Threshold) -> Iterator[str]:
    """The characteristic that explains most of the first component, if one does."""
    explained, share = components.explained, components.shares[0]
    name = max(explained, key=lambda name: explained[name][0], default=None)
    if name is not None and explained[name][0] >= 0.5:
        split = f" or make one network a group with --split-by {shlex.quote(name)}"
        is_number = as_numbers(labels_of(dataset.characteristics[name])) is not None
        yield (
            f"{name!r} explains {explained[name][0]:.0%} of the first principal component, which "
            f"holds {share:.0%} of the variance. Genes that follow it are linked for that reason "
            f"alone. Unless you want that, remove it with --covariates {shlex.quote(name)}"
            f"{'' if is_number else split}."
        )
    elif 2 * threshold.significant > threshold.observed[0] and share > 0.2:
        yield (
            f"Most pairs are significant, and the first principal component holds {share:.0%} of "
            "the variance. No known characteristic explains it. If the samples mix cell types or "
            "batches, describe them with --sheet, and the cause will be named."
        )
