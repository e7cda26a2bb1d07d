"""Entropy estimators. This table is read by code that must not wait for Numba."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from entronet.arrays import Information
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
SMOOTH = "smooth"
"""Estimates information between ordered bins, but no entropy."""
OF_INFORMATION = {SMOOTH: "smoothed plug-in"} | {name: e[1] for name, e in ESTIMATORS.items()}
"""The estimators that a network can use, with their names for people."""


@cache
def load_estimator(name: str) -> "Estimator":
    module = import_module(f"{__name__}.{ESTIMATORS[name][0]}")
    estimator: Estimator = getattr(module, name.upper())
    return estimator


def load_information(name: str) -> "Information":
    from entronet.estimators.smooth import smooth_information

    return smooth_information if name == SMOOTH else load_estimator(name)
