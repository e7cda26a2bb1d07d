"""The stage that runs one of a study's simulations."""

from typing import Any

from entronet.core.size import Cost
from entronet.core.stage import Output, stage


@stage(
    settings=["study", "experiment", "seed"],
    outputs={"record": Output("record.npz")},
    cost=lambda size, scope: Cost(60, 500, 1),
    on_cluster=True,
)
def experiment(study: str, experiment: dict[str, Any], seed: int) -> Any:
    """The record of the experiment with these arguments."""
    if study == "estimators":
        from entronet.study.estimators import experiments as estimators

        return estimators.run(**experiment, seed=seed)
    from entronet.study.networks import experiments as networks

    return networks.run(**experiment, seed=seed)
