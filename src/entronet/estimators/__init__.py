"""Entropy estimators. This table is read by code that must not wait for Numba."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from entronet.estimators.estimator import Estimator

ESTIMATORS = {
    "ml": ("dirichlet", "plug-in (maximum likelihood)"),
    "miller_madow": ("miller_madow", "Miller-Madow"),
    "jeffreys": ("dirichlet", "Jeffreys"),
    "laplace": ("dirichlet", "Laplace"),
    "schurmann_grassberger": ("dirichlet", "Schürmann-Grassberger"),
    "minimax": ("dirichlet", "minimax"),
    "chao_shen": ("chao_shen", "Chao-Shen"),
    "shrink": ("shrink", "James-Stein shrinkage"),
    "zipshrink": ("zero_inflated", "ZIPshrink"),
    "zinbshrink": ("zero_inflated", "ZINBshrink"),
    "nsb": ("nsb", "Nemenman-Shafee-Bialek (NSB)"),
}
"""Each estimator's module, where it stands under its name in capitals, and its name for people."""


@cache
def load_estimator(name: str) -> "Estimator":
    module = import_module(f"{__name__}.{ESTIMATORS[name][0]}")
    estimator: Estimator = getattr(module, name.upper())
    return estimator
