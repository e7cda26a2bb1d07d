"""Write a study's page and tables."""

from importlib import import_module

from entronet.core.files import write_text
from entronet.workflow.job import job

with job(needs_pandas=True) as this:
    this.output("files").mkdir()
    study = import_module(f"entronet.study.{this.settings['topic']}.page")
    for name, text in study.files(this.each_input("records")).items():
        write_text(this.output("files") / name, text)
