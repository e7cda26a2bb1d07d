# snakemake --profile profiles/slurm. docs/slurm.md explains the rest.
executor: slurm
jobs: 100
# One CPU fits into any gap in the queue, and chunks do the scaling.
max-threads: 1
local-cores: 2
# Each retry asks for twice the memory and time. Retries in a rule would stay in one allocation.
retries: 2
# A shared file system can take a while to show a node's files to the submitting host.
latency-wait: 60
# Unlike sacct, squeue needs no accounting database.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 4
seconds-between-status-checks: 4
# By these two, the next run finds the jobs of a run that was killed.
slurm-jobname-prefix: entronet
slurm-logdir: logs/slurm
