"""Gene regulatory networks from expression data, by mutual and conditional information."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from entronet.core.errors import InputError

if TYPE_CHECKING:
    from entronet.api import evaluate, infer, mi_matrix, read
    from entronet.information.counts import (
        Estimate,
        conditional_mutual_information,
        entropy,
        estimate,
        mutual_information,
    )
    from entronet.information.observations import tabulate
    from entronet.information.partitions import Convergence, convergence, partitioned_nsb
    from entronet.result import Inference

__all__ = [
    "Convergence",
    "Estimate",
    "Inference",
    "InputError",
    "conditional_mutual_information",
    "convergence",
    "entropy",
    "estimate",
    "evaluate",
    "infer",
    "mi_matrix",
    "mutual_information",
    "partitioned_nsb",
    "read",
    "tabulate",
]

# Imported on first use: every job of the workflow imports this file, and few need Numba or pandas.
_MODULES = {
    "api": "evaluate infer mi_matrix read",
    "result": "Inference",
    "information.counts": "Estimate entropy estimate mutual_information "
    "conditional_mutual_information",
    "information.observations": "tabulate",
    "information.partitions": "Convergence convergence partitioned_nsb",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'entronet' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"entronet.{_HOMES[name]}"), name)
    return globals()[name]
