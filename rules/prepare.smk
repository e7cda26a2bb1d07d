rule prepare:
    """Filter, take logarithms, normalise, and collapse probes to genes."""
    input:
        dataset=cached(rules.read.output.dataset),
    output:
        dataset="cache/prepare/{key}/dataset.npz",
    log:
        "logs/prepare/{key}.log",
    params:
        command=script("prepare"),
    shell:
        "{params.command:q} 2> {log:q}"


rule expression:
    """Write the prepared matrix as text."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        table="cache/expression/{key}/expression.tsv.gz",
    log:
        "logs/expression/{key}.log",
    params:
        command=script("expression"),
    shell:
        "{params.command:q} 2> {log:q}"
