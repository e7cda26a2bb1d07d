"""The report's HTML."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from entronet import export
from entronet.analysis.answer import significant
from entronet.analysis.regulons import REGULON_TARGETS
from entronet.analysis.tables import rows_of
from entronet.core.files import PACKAGE
from entronet.network.edges import degrees
from entronet.report import CAPTIONS
from entronet.report.explorer import explorer_data
from entronet.report.pages import fill
from entronet.report.summary import Run, summarize
from entronet.settings.estimators import OF_INFORMATION
from entronet.settings.labels import NAMES, by_chance

SHOWN = 10
RATES = (0.05, 0.01, 0.001, 1e-6)


def render(
    run: Run,
    figures: Mapping[str, str],
    usage: Mapping[str, Any],
    versions: Mapping[str, str],
    name: str,
    settings: Mapping[str, Any],
    inputs: Mapping[str, Any],
) -> str:
    main = run.main
    degree, fdr = degrees(main), settings["network"]["fdr"]
    by_degree = np.argsort(-degree, kind="stable")
    scripts = [*(PACKAGE / "report" / "vendor").glob("*.js"), PACKAGE / "report" / "explorer.js"]
    return fill(
        "report/report.html",
        **summarize(run),
        run=run,
        title=settings["report"]["title"] or run.dataset.about.get("title") or name,
        name=name,
        settings=settings,
        inputs=inputs,
        usage=usage,
        versions=versions,
        figures=figures,
        captions=CAPTIONS,
        names=NAMES,
        by_chance=by_chance,
        export=export,
        regulon_targets=REGULON_TARGETS,
        estimator=OF_INFORMATION[settings["entropy"]["estimator"]],
        main=main,
        shown=SHOWN,
        linked={name: np.count_nonzero(degrees(each)) for name, each in run.networks.items()},
        hubs={gene: degree[gene] for gene in by_degree[:SHOWN] if degree[gene]},
        rows_of=rows_of,
        significant=significant,
        at_rates={
            rate: [np.count_nonzero(each.q <= rate * (1 + 1e-6)) for each in run.networks.values()]
            for rate in RATES
            if rate < fdr
        },
        explorer=explorer_data(run),
        scripts=[path.read_text(encoding="utf-8") for path in scripts],
    )
