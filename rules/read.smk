rule read:
    """Read the matrix, platform table and regulator list. Their bytes are part of the key."""
    output:
        dataset="cache/read/{key}/dataset.npz",
    log:
        "logs/read/{key}.log",
    params:
        command=script("read"),
    shell:
        "{params.command:q} 2> {log:q}"
