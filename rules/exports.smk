rule exports:
    """Write the files that other tools open."""
    input:
        dataset=cached(rules.prepare.output.dataset),
        networks=cached(rules.network.output.network),
        ranking=cached(rules.ranking.output.ranking),
    output:
        files=directory("cache/exports/{key}/files"),
    log:
        "logs/exports/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("exports"),
    shell:
        COMMAND
