rule gene_sets:
    """Read the user's gene sets."""
    output:
        sets="cache/gene_sets/{cache_key}/sets.npz",
    log:
        "logs/gene_sets/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        files=wiring.user_files,
        sha256=setting("sha256"),
    shell:
        script("gene_sets")


rule modules:
    """Find groups of genes that rise and fall together, and name them."""
    input:
        dataset=parent(rules.prepare.output.dataset),
        own_sets=parent(rules.gene_sets.output.sets),
    output:
        modules="cache/modules/{cache_key}/modules.npz",
        table="cache/modules/{cache_key}/modules.tsv",
        enrichment="cache/modules/{cache_key}/enrichment.tsv",
        eigengenes="cache/modules/{cache_key}/eigengenes.tsv",
    log:
        "logs/modules/{cache_key}.log",
    resources:
        **wiring.resources,
    shell:
        script("modules")
