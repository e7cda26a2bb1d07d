import re

RESULT = "|".join(map(re.escape, wiring.last_keys))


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
    wildcard_constraints:
        result=RESULT,
    params:
        command=script("publish", with_stages=True),
    shell:
        COMMAND


rule result_file:
    """Let one file of a result be a target, or the input of a user's rule."""
    input:
        stamp=wiring.stamp_of_file(workflow),
    output:
        # Without `update`, Snakemake deletes the file first, and it may be the user's own.
        file=update(r"results/{result}/{file,\w[\w.]*}"),
    wildcard_constraints:
        result=RESULT,
    shell:
        "ls {output.file:q} > /dev/null"
