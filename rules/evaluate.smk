rule gold:
    """Match the known edges to the genes."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        gold="cache/gold/{cache_key}/gold.npz",
    log:
        "logs/gold/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        files=wiring.user_files,
        sha256=setting("sha256"),
    shell:
        script("gold")


rule evaluate:
    """Score the networks and the ranking against the known edges."""
    input:
        gold=parent(rules.gold.output.gold),
        networks=parent(rules.network.output.network),
        ranking=parent(rules.ranking.output.ranking),
        directed=parent(rules.directed.output.directed),
    output:
        scores="cache/evaluate/{cache_key}/scores.json",
        table="cache/evaluate/{cache_key}/evaluation.tsv",
    log:
        "logs/evaluate/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("evaluate")
