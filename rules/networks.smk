rule subsample:
    """Infer the networks of one random subset of the samples."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        edges="cache/subsample/{cache_key}/edges.npz",
    log:
        "logs/subsample/{cache_key}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        **wiring.settings_of("subsample"),  # its number, and those of all stages of a network
    shell:
        script("subsample")


rule network:
    """Assemble one criterion's chunks, best edge first."""
    input:
        edges=parent(rules.triplets.output.edges),
        genes=parent(rules.discretize.output.binned),
        subsamples=parent(rules.subsample.output.edges),
        joint=parent(rules.join.output.dataset),
    output:
        network="cache/network/{cache_key}/{criterion}.npz",
        table="cache/network/{cache_key}/{criterion}.tsv",
    log:
        "logs/network/{cache_key}.{criterion}.log",
    resources:
        **wiring.resources,
    params:
        criterion=setting("criterion"),
        fdr=setting("network.fdr"),
    shell:
        script("network")
