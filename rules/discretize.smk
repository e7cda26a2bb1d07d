rule discretize:
    """Cut each gene into bins."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        binned="cache/discretize/{cache_key}/binned.npz",
    log:
        "logs/discretize/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        method=setting("discretize.method"),
        bins=setting("discretize.bins"),
        ordered=setting("discretize.ordered"),
    shell:
        script("discretize")
