"""The stage that draws a study's experiments and judges them."""

from collections.abc import Iterable
from pathlib import Path

from entronet.core.stage import Output, Parent, Scope, stage
from entronet.core.store import save_texts
from entronet.study import STUDIES

_FILES = "report.html", "errors.tsv", "measurements.tsv"


def _each_experiment(scope: Scope) -> list[Scope]:
    return [{"experiment": arguments} for arguments in STUDIES[scope["study"]]]


@stage(
    parents={"records": Parent("experiment", variants=_each_experiment)},
    settings=["study"],
    outputs={"files": Output("files", save_texts, place="", holds=_FILES)},
    when=lambda scope: "study" in scope,
)
def study_page(records: Iterable[Path], study: str) -> dict[str, str]:
    """The study's page and tables, by file name."""
    if study == "estimators":
        from entronet.study.estimators import page as estimators

        return estimators.files(list(records))
    from entronet.study.networks import page as networks

    return networks.files(list(records))
