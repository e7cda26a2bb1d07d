rule exports:
    """Write the files that other tools open."""
    input:
        regulators=parent(rules.prepare.output.dataset, "regulators"),
        identifiers=parent(rules.prepare.output.dataset, "identifiers"),
        networks=parent(rules.network.output.network),
        ranking=parent(rules.ranking.output.ranking),
        modules=parent(rules.modules.output.modules),
    output:
        files=directory("cache/exports/{cache_key}/files"),
    log:
        "logs/exports/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("exports")
