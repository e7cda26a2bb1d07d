"""Entropy estimators, each loaded when it is first used."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

from entronet.settings.estimators import ESTIMATORS, SMOOTH

if TYPE_CHECKING:
    from entronet.core.arrays import Information
    from entronet.information.estimators.estimator import Estimator


@cache
def load_estimator(name: str) -> "Estimator":
    module = import_module(f"{__name__}.{ESTIMATORS[name][0]}")
    estimator: Estimator = getattr(module, name.upper())
    return estimator


def load_information(name: str) -> "Information":
    from entronet.information.estimators.smooth import smooth_information

    return smooth_information if name == SMOOTH else load_estimator(name)
