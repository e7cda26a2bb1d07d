from entronet.study.page import study_page
from entronet.workflow.job import run

run(study_page)
