rule rewiring:
    """Test one chunk of pairs for a link that differs between the groups."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        pairs="cache/rewiring/{cache_key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/rewiring/{cache_key}.{chunk}-of-{chunks}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        contrast=setting("dataset.contrast"),
        covariates=setting("dataset.covariates"),
        fdr=setting("network.fdr"),
    shell:
        script("rewiring")


rule changes:
    """List the regulators, modules and links that differ between the groups."""
    input:
        dataset=parent(rules.prepare.output.dataset),
        cluster=parent(rules.samples.output.samples),
        regulons=parent(rules.regulons.output.regulons),
        modules=parent(rules.modules.output.modules),
        rewiring=parent(rules.rewiring.output.pairs),
    output:
        changes="cache/changes/{cache_key}/changes.npz",
        regulators="cache/changes/{cache_key}/regulators.tsv",
        modules="cache/changes/{cache_key}/changed_modules.tsv",
        rewired="cache/changes/{cache_key}/rewired.tsv",
    log:
        "logs/changes/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        contrast=setting("dataset.contrast"),
        covariates=setting("dataset.covariates"),
        fdr=setting("network.fdr"),
    shell:
        script("changes")
