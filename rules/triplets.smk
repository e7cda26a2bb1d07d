rule triplets:
    """Apply one criterion to a chunk: find witnesses and, for 0-1, conditional information."""
    input:
        binned=parent(rules.discretize.output.binned),
        blocks=parent(rules.pairs.output.blocks),
        threshold=parent(rules.threshold.output.threshold),
        null=parent(rules.triplet_null.output.null),
    output:
        edges="cache/triplets/{cache_key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/triplets/{cache_key}.{chunk}-of-{chunks}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        criterion=setting("criterion"),
        estimator=setting("entropy.estimator"),
        fdr=setting("network.fdr"),
        dpi_tolerance=setting("network.dpi_tolerance"),
        condition_on=setting("network.condition_on"),
    shell:
        script("triplets")
