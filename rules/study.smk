rule experiment:
    """Run one of the papers' simulations."""
    output:
        record="cache/experiment/{key}/record.npz",
    log:
        "logs/experiment/{key}.log",
    params:
        command=script("experiment"),
    shell:
        "{params.command:q} 2> {log:q}"


rule study_page:
    """Draw the experiments and judge the papers' claims."""
    input:
        records=cached(rules.experiment.output.record),
    output:
        page="cache/study_page/{key}/report.html",
        table="cache/study_page/{key}/errors.tsv",
    log:
        "logs/study_page/{key}.log",
    params:
        command=script("study_page"),
    shell:
        "{params.command:q} 2> {log:q}"


rule study_estimators:
    """Copy the study from the cache to the results."""
    input:
        page=cached(rules.study_page.output.page, plan.study.key),
        table=cached(rules.study_page.output.table, plan.study.key),
    output:
        page="results/studies/estimators/report.html",
        table="results/studies/estimators/errors.tsv",
        provenance="results/studies/estimators/provenance.json",
        stamp=f"results/studies/estimators/.run-{plan.study.key}",
    log:
        "logs/study_estimators.log",
    params:
        command=script("publish", plan.study.key),
    shell:
        "{params.command:q} 2> {log:q}"
