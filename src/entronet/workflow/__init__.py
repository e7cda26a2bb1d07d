"""What stands between the stages and Snakemake: cache keys, jobs, storage and publishing."""
