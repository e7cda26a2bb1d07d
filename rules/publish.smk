rule publish:
    """Copy one result's files from the cache. The stamp alone is declared, as Snakemake would
    delete the files of the run before while they may still be needed."""
    input:
        copies=wiring.copies,
        summary=parent(rules.report.output.summary),
    output:
        stamp="results/{result}/.run-{cache_key}",
    log:
        "logs/publish/{cache_key}.{result}.log",
    wildcard_constraints:
        result=".+",
    localrule: True
    params:
        places=setting("places"),
        entries=setting("entries"),
        provenance=setting("provenance"),
    shell:
        script("publish")


rule result_file:
    """Let one file of a result be a target, or the input of a user's rule."""
    input:
        stamp=wiring.project.stamp_of_file,
    output:
        # Without `update`, Snakemake deletes the file first, and it may be the user's own.
        file=update("results/{result}/{file}"),
    wildcard_constraints:
        result=wiring.project.result_names,
        file=wiring.result_files,
    localrule: True
    shell:
        "touch -c {output.file:q}"
