rule prepare:
    """Filter, take logarithms, normalise, and collapse probes to genes."""
    input:
        dataset=parent(rules.read.output.dataset),
    output:
        dataset="cache/prepare/{cache_key}/dataset.npz",
    log:
        "logs/prepare/{cache_key}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        method=setting("normalize.method"),
        most_variable=setting("filter.most_variable"),
        select=setting("dataset.select"),
        covariates=setting("dataset.covariates"),
        split_by=setting("dataset.split_by"),
        group=setting("group"),
        unit=setting("dataset.unit"),
        time=setting("dataset.time"),
        series=setting("dataset.series"),
        perturbed=setting("dataset.perturbed"),
    shell:
        script("prepare")


rule join:
    """Join several cohorts by gene. Later rules then take this dataset in place of `prepare`'s."""
    input:
        cohorts=parent(rules.prepare.output.dataset),
    output:
        dataset="cache/join/{cache_key}/dataset.npz",
        cohorts="cache/join/{cache_key}/cohorts.npz",
        table="cache/join/{cache_key}/cohorts.tsv",
    log:
        "logs/join/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        cohort_names=setting("cohort_names"),
        most_variable=setting("filter.most_variable"),
        perturbed=setting("dataset.perturbed"),
    shell:
        script("join")


rule expression:
    """Write the prepared matrix as text."""
    input:
        dataset=parent(rules.prepare.output.dataset),
    output:
        table="cache/expression/{cache_key}/expression.tsv.gz",
    log:
        "logs/expression/{cache_key}.log",
    priority: -1  # no stage waits for it, so it fills the gaps
    resources:
        **wiring.resources,
    shell:
        script("expression")
