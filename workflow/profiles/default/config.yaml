# Snakemake reads this on every run.
rerun-incomplete: true
# The default scheduler starts a solver for each choice of jobs.
scheduler: greedy
