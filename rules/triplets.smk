rule triplets:
    """Apply one criterion to a chunk: find witnesses and, for 0-1, conditional information."""
    input:
        binned=cached(rules.discretize.output.binned),
        blocks=cached(rules.pairs.output.blocks),
        threshold=cached(rules.threshold.output.threshold),
        null=cached(rules.triplet_null.output.null),
    output:
        edges="cache/triplets/{key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/triplets/{key}.{chunk}-of-{chunks}.log",
    threads: THREADS
    resources:
        **wiring.resources,
    params:
        command=script("triplets"),
    shell:
        COMMAND
