rule known_targets:
    """Read the user's regulons."""
    output:
        known="cache/known_targets/{cache_key}/known.npz",
    log:
        "logs/known_targets/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        files=wiring.user_files,
        sha256=setting("sha256"),
    shell:
        script("known_targets")


rule regulons:
    """Find each regulator's targets, and from those its activity in each sample."""
    input:
        dataset=parent(rules.prepare.output.dataset),
        known=parent(rules.known_targets.output.known),
    output:
        regulons="cache/regulons/{cache_key}/regulons.npz",
        files=directory("cache/regulons/{cache_key}/files"),
    log:
        "logs/regulons/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("regulons")
