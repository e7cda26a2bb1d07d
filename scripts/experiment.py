"""Run one of the papers' simulations."""

from entronet.study.experiments import run
from entronet.workflow.job import job
from entronet.workflow.store import save

with job() as this:
    save(this.output("record"), run(**this.settings))
