from entronet.study import STUDIES


rule experiment:
    """Run one of a study's simulations."""
    output:
        record="cache/experiment/{cache_key}/record.npz",
    log:
        "logs/experiment/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        study=setting("study"),
        experiment=setting("experiment"),
        seed=setting("seed"),
    shell:
        script("experiment")


rule study_page:
    """Draw a study's experiments and judge them."""
    input:
        records=parent(rules.experiment.output.record),
    output:
        files=directory("cache/study_page/{cache_key}/files"),
    log:
        "logs/study_page/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        study=setting("study"),
    shell:
        script("study_page")


for study in STUDIES:

    rule:
        name:
            f"study_{study}"
        input:
            lambda wildcards, study=study: wiring.project.stamp(f"studies/{study}"),
