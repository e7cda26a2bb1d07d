"""Simulations that put the estimators and criteria, and the claims made for them, to the test."""

from typing import Any

from entronet.estimators import ESTIMATORS

STUDIES: dict[str, list[dict[str, Any]]] = {
    "estimators": [
        {"name": name}
        for name in ("errors", "fits", "priors", "timings", "spike_trains", "long_tail")
    ],
    "networks": [
        *({"name": "criteria", "estimator": estimator} for estimator in ESTIMATORS),
        *({"name": name} for name in ("bins", "levels", "motifs", "mediators")),
    ],
}
"""The arguments of each study's experiments, for the Snakefile, which must not wait for Numba."""
