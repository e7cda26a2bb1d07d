rule prepare:
    """Filter, take logarithms, normalise, and collapse probes to genes."""
    input:
        dataset=cached(rules.read.output.dataset),
    output:
        dataset="cache/prepare/{key}/dataset.npz",
    log:
        "logs/prepare/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("prepare"),
    shell:
        COMMAND


rule expression:
    """Write the prepared matrix as text."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        table="cache/expression/{key}/expression.tsv.gz",
    log:
        "logs/expression/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("expression"),
    shell:
        COMMAND
