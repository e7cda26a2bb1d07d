"""Write the study's page and table."""

from entronet.files import write_text
from entronet.study.experiments import Study
from entronet.study.page import error_table, render
from entronet.workflow.job import job
from entronet.workflow.store import load

with job() as this:
    records = zip(this.each_input("records"), Study.__annotations__.values(), strict=True)
    study = Study(*(load(path, kind) for path, kind in records))
    write_text(this.output("page"), render(study))
    write_text(this.output("table"), error_table(study.errors))
