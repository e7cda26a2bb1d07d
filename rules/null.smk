rule pair_null:
    """Find the permutation distribution of mutual information."""
    input:
        binned=cached(rules.discretize.output.binned),
    output:
        null="cache/pair_null/{key}/null.npz",
    log:
        "logs/pair_null/{key}.log",
    threads: THREADS
    resources:
        **wiring.resources,
    params:
        command=script("pair_null"),
    shell:
        COMMAND


rule triplet_null:
    """Find the critical values of conditional information."""
    input:
        binned=cached(rules.discretize.output.binned),
    output:
        null="cache/triplet_null/{key}/null.npz",
    log:
        "logs/triplet_null/{key}.log",
    threads: THREADS
    resources:
        **wiring.resources,
    params:
        command=script("triplet_null"),
    shell:
        COMMAND
