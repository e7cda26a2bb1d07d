"""The report's HTML."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from entronet import export
from entronet.analysis.direction import EVIDENCE
from entronet.analysis.groups import FEWEST_FOR_LINKS
from entronet.analysis.modulation import EFFECTS
from entronet.analysis.regulons import REGULON_TARGETS
from entronet.analysis.tables import rows_of
from entronet.analysis.traits import EXPLAINS
from entronet.core.files import PACKAGE
from entronet.core.stage import History
from entronet.network.edges import degrees
from entronet.report import CAPTIONS
from entronet.report.explorer import explorer_data, lists_of
from entronet.report.findings import SHOWN, findings_of
from entronet.report.pages import fill
from entronet.report.preparation import preparation
from entronet.report.summary import Run, summarize
from entronet.report.views import views_data
from entronet.settings.estimators import OF_INFORMATION
from entronet.settings.labels import NAMES, by_chance

RATES = (0.05, 0.01, 0.001, 1e-6)
SCRIPTS = "page plots samples regulators modules links search graph explorer addresses"
"""The page's files in scripts/. Each may use what those before it declare."""
CONSTANTS = {
    "by_chance": by_chance,
    "captions": CAPTIONS,
    "effects": EFFECTS,
    "evidence": EVIDENCE,
    "explains": EXPLAINS,
    "export": export,
    "fewest_for_links": FEWEST_FOR_LINKS,
    "names": NAMES,
    "regulon_targets": REGULON_TARGETS,
    "rows_of": rows_of,
    "shown": SHOWN,
}


def render(
    run: Run, figures: Mapping[str, str], history: History, inputs: Mapping[str, Any]
) -> str:
    settings, found = run.settings, findings_of(run)
    scripts = (PACKAGE / f"report/scripts/{name}.js" for name in SCRIPTS.split())
    return fill(
        "report/report.html",
        **CONSTANTS,
        **summarize(run),
        run=run,
        found=found,
        changes=run.answer.changes,
        title=_title(run),
        settings=settings,
        inputs=inputs,
        history=history,
        figures=figures,
        preparation=preparation(run.dataset),
        estimator=OF_INFORMATION[settings["entropy"]["estimator"]],
        analysed=set(run.dataset.features),
        lists=lists_of(run),
        linked={name: np.count_nonzero(degrees(each)) for name, each in run.networks.items()},
        at_rates={
            rate: [np.count_nonzero(each.q <= rate * (1 + 1e-6)) for each in run.networks.values()]
            for rate in RATES
            if rate < settings["network"]["fdr"]
        },
        data=explorer_data(run) | views_data(run, found),
        script="\n".join(path.read_text(encoding="utf-8") for path in scripts),
    )


def _title(run: Run) -> str:
    """The groups of one dataset share its title, so each adds its name."""
    given = run.settings["report"]["title"] or run.dataset.about.get("title")
    group = run.choices["group"]
    return f"{given}: {group}" if given and group else given or run.name
