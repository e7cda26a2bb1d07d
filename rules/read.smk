checkpoint inputs:
    """Wait for those of the user's files that other rules make. Most runs have none."""
    input:
        wiring.project.made_inputs,
    output:
        touch(f"cache/inputs/{wiring.project.number}.ready"),
    localrule: True


rule read:
    """Read the matrix, platform table and lists. Planning does this, as it needs their sizes."""
    output:
        dataset="cache/read/{cache_key}/dataset.npz",
        outline="cache/read/{cache_key}/outline.json",
    log:
        "logs/read/{cache_key}.log",
    resources:
        **wiring.resources,
    params:
        files=wiring.user_files,
        sha256=setting("sha256"),
        platform=setting("dataset.platform"),
        transpose=setting("dataset.transpose"),
        gene_column=setting("dataset.gene_column"),
        measure=setting("dataset.measure"),
        worksheet=setting("dataset.worksheet"),
        organism=setting("dataset.organism"),
        annotate=setting("dataset.annotate"),
        known_regulators=setting("dataset.known_regulators"),
    shell:
        script("read")
