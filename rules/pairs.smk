rule pairs:
    """Estimate the mutual information of one chunk of pairs."""
    input:
        binned=parent(rules.discretize.output.binned),
    output:
        blocks="cache/pairs/{cache_key}/{chunk}-of-{chunks}.f32",
        histogram="cache/pairs/{cache_key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/pairs/{cache_key}.{chunk}-of-{chunks}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        estimator=setting("entropy.estimator"),
    shell:
        script("pairs")


rule threshold:
    """Decide which pairs are significant, from the chunks' histograms."""
    input:
        histograms=parent(rules.pairs.output.histogram),
        null=parent(rules.pair_null.output.null),
    output:
        threshold="cache/threshold/{cache_key}/threshold.npz",
    log:
        "logs/threshold/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        fdr=setting("network.fdr"),
    shell:
        script("threshold")
