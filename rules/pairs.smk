rule pairs:
    """Estimate the mutual information of one chunk of pairs."""
    input:
        binned=cached(rules.discretize.output.binned),
    output:
        blocks="cache/pairs/{key}/{chunk}-of-{chunks}.f32",
        histogram="cache/pairs/{key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/pairs/{key}.{chunk}-of-{chunks}.log",
    threads: THREADS
    resources:
        **wiring.resources,
    params:
        command=script("pairs"),
    shell:
        COMMAND


rule threshold:
    """Decide which pairs are significant, from the chunks' histograms."""
    input:
        histograms=cached(rules.pairs.output.histogram),
        null=cached(rules.pair_null.output.null),
    output:
        threshold="cache/threshold/{key}/threshold.npz",
    log:
        "logs/threshold/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("threshold"),
    shell:
        COMMAND
