"""Simulations that put the estimators and criteria, and the claims made for them, to the test."""

from typing import Any

from entronet.settings.estimators import OF_INFORMATION

STUDIES: dict[str, list[dict[str, Any]]] = {
    "estimators": [
        {"name": name}
        for name in ("errors", "fits", "priors", "timings", "spike_trains", "long_tail")
    ],
    "networks": [
        *({"name": "criteria", "estimator": estimator} for estimator in OF_INFORMATION),
        *({"name": name} for name in ("bins", "levels", "motifs", "blending", "mediators")),
    ],
}
"""The arguments of each study's experiments."""
