"""Gene regulatory networks from expression data, by mutual and conditional information."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from entronet.errors import InputError

if TYPE_CHECKING:
    from entronet.api import Inference, infer, mi_matrix
    from entronet.readers import read

__all__ = ["Inference", "InputError", "infer", "mi_matrix", "read"]

# Imported on first use: every job of the workflow imports this file, and few need Numba or pandas.
_HOMES = {"Inference": "api", "infer": "api", "mi_matrix": "api", "read": "readers"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'entronet' has no attribute {name!r}")
    globals()[name] = getattr(import_module(f"entronet.{_HOMES[name]}"), name)
    return globals()[name]
