rule gold:
    """Match the known edges to the genes."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        gold="cache/gold/{key}/gold.npz",
    log:
        "logs/gold/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("gold"),
    shell:
        COMMAND


rule evaluate:
    """Score the networks and the ranking against the known edges."""
    input:
        gold=cached(rules.gold.output.gold),
        networks=cached(rules.network.output.network),
        ranking=cached(rules.ranking.output.ranking),
    output:
        scores="cache/evaluate/{key}/scores.json",
        table="cache/evaluate/{key}/evaluation.tsv",
    log:
        "logs/evaluate/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("evaluate"),
    shell:
        COMMAND
