rule modules:
    """Find groups of genes in the main network."""
    input:
        network=parent(rules.network.output.network),
    output:
        modules="cache/modules/{cache_key}/modules.npz",
    log:
        "logs/modules/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        seed=setting("seed"),
    shell:
        script("modules")
