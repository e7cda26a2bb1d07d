rule read:
    """Read the matrix, platform table and lists. Planning does this, as it needs their sizes."""
    output:
        dataset="cache/read/{key}/dataset.npz",
        outline="cache/read/{key}/outline.json",
    log:
        "logs/read/{key}.log",
    resources:
        **wiring.resources,
    params:
        command=script("read"),
    shell:
        COMMAND
