"""Estimators of information.

Each is a module whose `information(tables)` gives I(X;Y|Z) in nats, [batch, lane]. For the tables
of pairs, which have one z, that is I(X;Y).
"""

from collections.abc import Callable
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from entronet.arrays import Floats, Tables

Estimator = Callable[["Tables"], "Floats"]

ESTIMATORS = {
    "ml": "plug-in (maximum likelihood)",
    "shrink": "James-Stein shrinkage",
}


def load_estimator(name: str) -> Estimator:
    """Import an estimator. The table above is read by code that must not wait for Numba."""
    estimator: Estimator = import_module(f"{__name__}.{name}").information
    return estimator
