rule discretize:
    """Cut each gene into bins."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        binned="cache/discretize/{key}/binned.npz",
    log:
        "logs/discretize/{key}.log",
    params:
        command=script("discretize"),
    shell:
        "{params.command:q} 2> {log:q}"
