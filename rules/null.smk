rule pair_null:
    """Find the permutation distribution of mutual information."""
    input:
        binned=cached(rules.discretize.output.binned),
    output:
        null="cache/pair_null/{key}/null.npz",
    log:
        "logs/pair_null/{key}.log",
    threads: workflow.cores
    params:
        command=script("pair_null"),
    shell:
        "{params.command:q} 2> {log:q}"


rule triplet_null:
    """Find the critical values of conditional information."""
    input:
        binned=cached(rules.discretize.output.binned),
    output:
        null="cache/triplet_null/{key}/null.npz",
    log:
        "logs/triplet_null/{key}.log",
    threads: workflow.cores
    params:
        command=script("triplet_null"),
    shell:
        "{params.command:q} 2> {log:q}"
