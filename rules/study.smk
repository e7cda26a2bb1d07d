rule experiment:
    """Run one of a study's simulations."""
    output:
        record="cache/experiment/{key}/record.npz",
    log:
        "logs/experiment/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("experiment"),
    shell:
        COMMAND


rule study_page:
    """Draw a study's experiments and judge them."""
    input:
        records=cached(rules.experiment.output.record),
    output:
        files=directory("cache/study_page/{key}/files"),
    log:
        "logs/study_page/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("study_page"),
    shell:
        COMMAND


for result in wiring.plan.studies:

    rule:
        name:
            result.replace("studies/", "study_")
        input:
            wiring.stamp(result),
