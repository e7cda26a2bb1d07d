rule regulons:
    """List each regulator's best targets in the main network."""
    input:
        network=parent(rules.network.output.network),
        regulators=parent(rules.prepare.output.dataset),
    output:
        regulons="cache/regulons/{cache_key}/regulons.npz",
        table="cache/regulons/{cache_key}/regulon.tsv",
    log:
        "logs/regulons/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("regulons")
