rule publish:
    """Copy one result's files from the cache. The stamp alone is declared, as Snakemake would
    delete the files of the run before while they may still be needed."""
    input:
        files=cached(
            rules.expression.output.table,
            rules.network.output.table,
            rules.ranking.output.table,
            rules.evaluate.output.table,
            rules.exports.output.files,
            rules.report.output.page,
            rules.report.output.figures,
            rules.study_page.output.files,
        ),
        evidence=cached(
            rules.discretize.output.binned,
            rules.threshold.output.threshold,
            rules.triplet_null.output.null,
        ),
        summary=cached(rules.report.output.summary),
    output:
        stamp="results/{result}/.run-{key}",
    log:
        "logs/publish/{key}.{result}.log",
    params:
        command=script("publish", with_stages=True),
    shell:
        COMMAND


use rule publish as result_file with:
    input:
        **rules.publish.input,
        stamp=lambda wildcards: wiring.stamp(wildcards.result),
    output:
        # Without `update`, Snakemake deletes the file first, and it may be the user's own.
        file=update(r"results/{result}/{file,\w[\w.]*}"),
    log:
        "logs/publish/{result}.{file}.log",
