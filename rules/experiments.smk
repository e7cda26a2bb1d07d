rule directed:
    """Tell each edge's direction from time courses and perturbations."""
    input:
        dataset=parent(rules.prepare.output.dataset),
        embedding=parent(rules.embedding.output.embedding),
        candidates=parent(rules.candidates.output.candidates),
    output:
        directed="cache/directed/{cache_key}/directed.npz",
        table="cache/directed/{cache_key}/directed.tsv",
    log:
        "logs/directed/{cache_key}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        time=setting("dataset.time"),
        series=setting("dataset.series"),
        unit=setting("dataset.unit"),
        perturbed=setting("dataset.perturbed"),
        top=setting("ranking.top"),
        seed=setting("seed"),
    shell:
        script("directed")


rule modulator_list:
    """Read the list of modulators."""
    output:
        listed="cache/modulator_list/{cache_key}/listed.npz",
    log:
        "logs/modulator_list/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        files=wiring.user_files,
        sha256=setting("sha256"),
    shell:
        script("modulator_list")


rule modulation:
    """Score one chunk of the triplets of a modulator, a source and a target."""
    input:
        dataset=parent(rules.prepare.output.dataset, "dataset"),
        unfiltered=parent(rules.prepare.output.dataset, "unfiltered"),
        listed=parent(rules.modulator_list.output.listed),
    output:
        search="cache/modulation/{cache_key}/{chunk}-of-{chunks}.npz",
    log:
        "logs/modulation/{cache_key}.{chunk}-of-{chunks}.log",
    threads: wiring.threads
    resources:
        **wiring.resources,
    params:
        top=setting("ranking.top"),
    shell:
        script("modulation")


rule modulators:
    """Keep the significant triplets, and rank the modulators."""
    input:
        dataset=parent(rules.prepare.output.dataset, "dataset"),
        unfiltered=parent(rules.prepare.output.dataset, "unfiltered"),
        listed=parent(rules.modulator_list.output.listed),
        searches=parent(rules.modulation.output.search),
    output:
        modulators="cache/modulators/{cache_key}/modulators.npz",
        table="cache/modulators/{cache_key}/modulators.tsv",
        ranking="cache/modulators/{cache_key}/modulator_ranking.tsv",
    log:
        "logs/modulators/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        fdr=setting("network.fdr"),
        top=setting("ranking.top"),
    shell:
        script("modulators")
