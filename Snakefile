from entronet.workflow.project import is_planned, project_of
from entronet.workflow.rules import Wiring

# A config from the command line stands alone: merging would add the example to its datasets.
if "datasets" not in config and not is_planned(workflow):

    configfile: "config/config.yaml"


wiring = Wiring(project_of(workflow, config, rules, checkpoints))
parent, setting, script = wiring.parent, wiring.setting, wiring.script


report: "rules/captions/workflow.rst"


wildcard_constraints:
    cache_key=wiring.project.keys,


onstart:
    wiring.project.start()


rule all:
    input:
        wiring.project.results,


include: "rules/read.smk"
include: "rules/prepare.smk"
include: "rules/discretize.smk"
include: "rules/null.smk"
include: "rules/pairs.smk"
include: "rules/triplets.smk"
include: "rules/networks.smk"
include: "rules/ranking.smk"
include: "rules/samples.smk"
include: "rules/modules.smk"
include: "rules/regulons.smk"
include: "rules/contrast.smk"
include: "rules/experiments.smk"
include: "rules/evaluate.smk"
include: "rules/exports.smk"
include: "rules/report.smk"
include: "rules/study.smk"
include: "rules/publish.smk"
