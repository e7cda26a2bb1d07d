from entronet.workflow.rules import Wiring

# A config from the command line stands alone: merging would add the example to its datasets.
if "datasets" not in config:

    configfile: "config/config.yaml"


wiring = Wiring(config)
plan, cached, script = wiring.plan, wiring.cached, wiring.script


wildcard_constraints:
    key="[0-9a-f]{16}",
    chunk=r"\d+",
    chunks=r"\d+",


include: "rules/read.smk"
include: "rules/prepare.smk"
include: "rules/discretize.smk"
include: "rules/null.smk"
include: "rules/pairs.smk"
include: "rules/triplets.smk"
include: "rules/networks.smk"
include: "rules/report.smk"
include: "rules/study.smk"


rule all:
    default_target: True
    input:
        wiring.results(workflow.rules),
