rule report:
    """Write the page, and the figures that go into provenance.json."""
    input:
        dataset=cached(rules.prepare.output.dataset),
        binned=cached(rules.discretize.output.binned),
        threshold=cached(rules.threshold.output.threshold),
        networks=cached(rules.network.output.network),
    output:
        page="cache/report/{key}/report.html",
        summary="cache/report/{key}/summary.json",
    log:
        "logs/report/{key}.log",
    params:
        command=script("report"),
    shell:
        "{params.command:q} 2> {log:q}"


for number, (name, stage) in enumerate(plan.results.items(), 1):

    rule:
        """Copy one dataset's files from the cache to its results."""
        name:
            f"publish_{number}"
        input:
            expression=cached(rules.expression.output.table, stage.key),
            networks=cached(rules.network.output.table, stage.key),
            page=cached(rules.report.output.page, stage.key),
            summary=cached(rules.report.output.summary, stage.key),
        output:
            expression=f"results/{name}/expression.tsv.gz",
            networks=[f"results/{name}/{each}.tsv" for each in plan.settings.network.criteria],
            page=f"results/{name}/report.html",
            provenance=f"results/{name}/provenance.json",
            stamp=f"results/{name}/.run-{stage.key}",
        log:
            f"logs/publish/{name}.log",
        params:
            command=script("publish", stage.key),
        shell:
            "{params.command:q} 2> {log:q}"
