rule samples:
    """Find the samples' clusters and components, and what explains them."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        samples="cache/samples/{cache_key}/samples.npz",
        table="cache/samples/{cache_key}/samples.tsv",
        drivers="cache/samples/{cache_key}/drivers.tsv",
    log:
        "logs/samples/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        covariates=setting("dataset.covariates"),
    shell:
        script("samples")
