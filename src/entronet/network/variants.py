"""The variants of the network stages, one for each criterion."""

from entronet.core.stage import Parent, Scope
from entronet.settings.labels import strictest

_OWN_SETTINGS = {"aracne": "network.dpi_tolerance", "zero_one": "network.condition_on"}


def _each_criterion(scope: Scope) -> list[Scope]:
    return [{"criterion": name} for name in scope["network.criteria"]]


def _main_criterion(scope: Scope) -> list[Scope]:
    return [{"criterion": strictest(scope["network.criteria"])}]


def _own_settings(scope: Scope) -> list[Scope]:
    """The other criteria's settings are blank, so that changing them makes nothing again."""
    return [
        {setting: None for name, setting in _OWN_SETTINGS.items() if name != scope["criterion"]}
    ]


EDGES = Parent("triplets", variants=_own_settings)
NETWORKS = Parent("network", variants=_each_criterion)
MAIN_NETWORK = Parent("network", variants=_main_criterion)
