rule embedding:
    """Weigh the samples and whiten the genes."""
    input:
        dataset=cached(rules.prepare.output.dataset),
    output:
        embedding="cache/embedding/{key}/embedding.npz",
    log:
        "logs/embedding/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("embedding"),
    shell:
        COMMAND


rule candidates:
    """Find the best sources of one chunk of targets."""
    input:
        embedding=cached(rules.embedding.output.embedding),
    output:
        candidates="cache/candidates/{key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/candidates/{key}.{chunk}-of-{chunks}.log",
    threads: THREADS
    resources:
        **wiring.resources,
    params:
        command=script("candidates"),
    shell:
        COMMAND


rule ranking:
    """Score the candidates and keep the best."""
    input:
        embedding=cached(rules.embedding.output.embedding),
        candidates=cached(rules.candidates.output.candidates),
    output:
        ranking="cache/ranking/{key}/ranking.npz",
        table="cache/ranking/{key}/ranking.tsv",
    log:
        "logs/ranking/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("ranking"),
    shell:
        COMMAND
