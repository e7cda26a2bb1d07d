rule network:
    """Assemble one criterion's chunks, best edge first."""
    input:
        edges=cached(rules.triplets.output.edges),
        binned=cached(rules.discretize.output.binned),
        threshold=cached(rules.threshold.output.threshold),
    output:
        network="cache/network/{key}/network.npz",
        table="cache/network/{key}/network.tsv",
    log:
        "logs/network/{key}.log",
    params:
        command=script("network"),
    shell:
        "{params.command:q} 2> {log:q}"
