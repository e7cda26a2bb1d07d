rule discretize:
    """Cut each gene into bins."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        binned="cache/discretize/{key}/binned.npz",
    log:
        "logs/discretize/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("discretize"),
    shell:
        COMMAND
