rule embedding:
    """Weigh the samples and whiten the genes."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        embedding="cache/embedding/{cache_key}/embedding.npz",
    log:
        "logs/embedding/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("embedding")


rule candidates:
    """Find the best sources of one chunk of targets."""
    input:
        embedding=parent(rules.embedding.output.embedding),
    output:
        candidates="cache/candidates/{cache_key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/candidates/{cache_key}.{chunk}-of-{chunks}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        top=setting("ranking.top"),
    shell:
        script("candidates")


rule ranking:
    """Score the candidates and keep the best."""
    input:
        candidates=parent(rules.candidates.output.candidates),
        embedding=parent(rules.embedding.output.embedding),
    output:
        ranking="cache/ranking/{cache_key}/ranking.npz",
        table="cache/ranking/{cache_key}/ranking.tsv",
    log:
        "logs/ranking/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        top=setting("ranking.top"),
    shell:
        script("ranking")
