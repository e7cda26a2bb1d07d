"""Run one of a study's simulations."""

from importlib import import_module

from entronet.core.store import save
from entronet.workflow.job import job

with job(needs_pandas=True) as this:
    study = import_module(f"entronet.study.{this.settings.pop('topic')}.experiments")
    save(this.output("record"), study.run(**this.settings))
