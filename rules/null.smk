rule pair_null:
    """Find the permutation distribution of mutual information."""
    input:
        binned=parent(rules.discretize.output.binned),
    output:
        null="cache/pair_null/{cache_key}/null.npz",
    log:
        "logs/pair_null/{cache_key}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        estimator=setting("entropy.estimator"),
        seed=setting("seed"),
    shell:
        script("pair_null")


rule triplet_null:
    """Find the critical values of conditional information."""
    input:
        binned=parent(rules.discretize.output.binned),
    output:
        null="cache/triplet_null/{cache_key}/null.npz",
    log:
        "logs/triplet_null/{cache_key}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        estimator=setting("entropy.estimator"),
        seed=setting("seed"),
    shell:
        script("triplet_null")
