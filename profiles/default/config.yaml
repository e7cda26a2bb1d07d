# A path in the cache names all that its file depends on, so a file that exists is up to date.
rerun-triggers: [mtime]
# Files appear by renaming, and planning removes damaged ones, so one that exists is whole.
ignore-incomplete: true
# The workflow takes a lock of its own, which ends with its process.
nolock: true
show-failed-logs: true
# The default scheduler starts a solver process for every decision.
scheduler: greedy
