# Snakemake reads this on every run.
rerun-incomplete: true
# Changes of settings and code are found from the records in the results folder instead.
rerun-triggers: mtime
# The default scheduler starts a solver for each choice of jobs.
scheduler: greedy
# hmmdiv locks the output itself, wherever the run starts, and a kill leaves no lock behind.
nolock: true
