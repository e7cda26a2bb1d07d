# A path in the cache names all that its file depends on, so a file that exists is up to date.
rerun-triggers: [mtime]
# Files appear by renaming, so an interrupted job can simply run again.
rerun-incomplete: true
show-failed-logs: true
# The default scheduler starts a solver process for every decision.
scheduler: greedy
