rule exports:
    """Find the modules, and write the files that other tools open."""
    input:
        dataset=cached(rules.prepare.output.dataset),
        networks=cached(rules.network.output.network),
        ranking=cached(rules.ranking.output.ranking),
    output:
        modules="cache/exports/{key}/modules.npz",
        files=directory("cache/exports/{key}/files"),
    log:
        "logs/exports/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("exports"),
    shell:
        COMMAND
