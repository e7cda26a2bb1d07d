from entronet.workflow.rules import Wiring

# A config from the command line stands alone: merging would add the example to its datasets.
if "datasets" not in config and Wiring.has_to_plan():

    configfile: "config/config.yaml"


wiring = Wiring(config, workflow.configfiles)
cached, script = wiring.cached, wiring.script
THREADS = wiring.threads(workflow.resource_settings.max_threads or workflow.cores)
COMMAND = "exec {params.command:q} 2> {log:q}"


report: "rules/captions/workflow.rst"


wildcard_constraints:
    key="[0-9a-f]{16}",
    chunk=r"\d+",
    chunks=r"\d+",
    name="[a-z_]+",


onstart:
    wiring.start(workflow.dag)


include: "rules/read.smk"
include: "rules/prepare.smk"
include: "rules/discretize.smk"
include: "rules/null.smk"
include: "rules/pairs.smk"
include: "rules/triplets.smk"
include: "rules/networks.smk"
include: "rules/ranking.smk"
include: "rules/evaluate.smk"
include: "rules/exports.smk"
include: "rules/report.smk"
include: "rules/study.smk"
include: "rules/publish.smk"


rule all:
    default_target: True
    input:
        wiring.results,


wiring.for_cluster(workflow)
