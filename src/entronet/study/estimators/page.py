"""The study as a page and as a table."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

import numpy as np

from entronet.core.store import load
from entronet.report.drawing import as_svg
from entronet.report.pages import fill
from entronet.study.estimators import claims, figures, slides
from entronet.study.estimators.experiments import Study
from entronet.study.estimators.thesis import (
    CELLS,
    DISTRIBUTIONS,
    NAMES,
    REPETITIONS,
    SAMPLES,
    Errors,
)

QUANTITIES = ("mse", "mse_se", "bias")


def files(records: Sequence[Path]) -> dict[str, str]:
    """The study's files by name, from its experiments' records."""
    study = Study(*map(load, records, Study.__annotations__.values()))
    return {"report.html": render(study), "errors.tsv": error_table(study.errors)}


def render(study: Study) -> str:
    errors, compared = study.errors, ("ml", *claims.FOUR, "chao_shen")
    worst = {
        name: np.max([errors.of("mse", d, name) for d in claims.FIVE], axis=0) for name in NAMES
    }
    extremes = ["Dirichlet(0.005)", "Dirichlet(15)"]
    return fill(
        "study/estimators/page.html",
        title="Entropy estimators: which of the papers' claims hold",
        as_svg=as_svg,
        cells=CELLS,
        repetitions=(REPETITIONS, slides.REPETITIONS),
        samples=SAMPLES,
        words=study.spike_trains.words,
        as_good=claims.AS_GOOD,
        claims={
            "Hausser's thesis": list(claims.thesis_claims(study)),
            "Nemenman's slides": list(claims.slide_claims(study)),
        },
        worst=worst,
        least=np.min(list(worst.values()), axis=0),
        pseudocounts=figures.errors(errors, extremes, claims.PSEUDOCOUNTS, list(figures.LABELS)),
        fits=figures.fits(study.fits),
        cost_and_priors=figures.cost_and_priors(study.timings, study.priors),
        dirichlet=figures.errors(errors, claims.FIGURE_6, compared, ["mse", "bias"]),
        others=figures.errors(errors, claims.FIGURE_7, compared, ["mse", "bias"]),
        spike_trains=figures.spike_trains(study.spike_trains),
        long_tail=figures.long_tail(study.long_tail),
    )


def error_table(errors: Errors) -> str:
    """Each estimator's error on each distribution, in bits, as tab-separated text."""
    lines = ["\t".join(("distribution", "estimator", "samples", *QUANTITIES))]
    for distribution, name, (at, n) in product(DISTRIBUTIONS, NAMES, enumerate(SAMPLES)):
        values = (f"{errors.of(quantity, distribution, name)[at]:.5g}" for quantity in QUANTITIES)
        lines.append("\t".join((distribution, name, str(n), *values)))
    return "\n".join(lines) + "\n"
