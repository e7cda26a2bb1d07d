rule subsample:
    """Infer the networks of one random subset of the samples."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        edges="cache/subsample/{key}/edges.npz",
    log:
        "logs/subsample/{key}.log",
    threads: THREADS
    resources:
        **wiring.resources,
    params:
        command=script("subsample"),
    shell:
        COMMAND


rule network:
    """Assemble one criterion's chunks, best edge first."""
    input:
        binned=cached(rules.discretize.output.binned),
        edges=cached(rules.triplets.output.edges),
        subsamples=cached(rules.subsample.output.edges),
    output:
        network="cache/network/{key}/{name}.npz",
        table="cache/network/{key}/{name}.tsv",
    log:
        "logs/network/{key}.{name}.log",
    resources:
        **wiring.resources,
    params:
        command=script("network"),
    shell:
        COMMAND
