"""What a reader of a result must know: the same from the command, the report and Python."""

from collections.abc import Iterator, Mapping

from entronet.analysis.answer import Answer
from entronet.analysis.samples import Samples
from entronet.core.dataset import Dataset
from entronet.network.edges import Network, shared_edges
from entronet.network.threshold import Threshold
from entronet.settings.labels import CRITERIA

FEW_SAMPLES = 30
SAMPLES_TO_TELL_CRITERIA_APART = 500
"""Where 0-1 starts to find the weak sides of the study's triangles: see docs/methods.md."""


def cautions(
    dataset: Dataset, answer: Answer, threshold: Threshold, networks: Mapping[str, Network]
) -> list[str]:
    """Preparation's warnings, and those that follow from the networks and the samples."""
    of_contrast = answer.changes.warnings if answer.changes else []
    if not dataset.freedom:  # preparation has said why the networks are empty
        return [*dataset.warnings, *of_contrast]
    power = _power(dataset.independent_values.shape[1], threshold, networks)
    has_edges = any(len(network.mi) for network in networks.values())
    source = [*answer.samples.warnings, *_unexplained(answer.samples, threshold)]
    return [*dataset.warnings, *power, *(source if has_edges else ()), *of_contrast]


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
            "0-1 and ARACNE give nearly the same network. 0-1 can keep weak direct links that "
            f"ARACNE removes, but with {samples} samples its test seldom finds them."
        )


def _criteria_agree(networks: Mapping[str, Network]) -> bool:
    if not (shared := shared_edges(networks)):
        return False
    return shared >= 0.9 * max(len(networks[name].mi) for name in ("aracne", "zero_one"))


def _unexplained(samples: Samples, threshold: Threshold) -> Iterator[str]:
    share, is_named = samples.shares[0], samples.is_explained or samples.warnings
    if 2 * threshold.significant > threshold.observed[0] and share > 0.2 and not is_named:
        yield (
            f"Most pairs are significant, and the first principal component holds {share:.0%} of "
            "the variance. Its main cause is not known. If the samples mix cell types or batches, "
            "describe them with --sheet, and the cause will be named."
        )
