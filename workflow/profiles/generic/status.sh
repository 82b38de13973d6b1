#!/bin/sh
# Whether PBS or SGE still has a job. Without this, Snakemake would wait for a killed job for ever.
# Any job that has left the queue counts as a success here: a failed one has not written its last
# output, which Snakemake then reports. A scheduler that does not answer still has the job.
command -v qstat >/dev/null || exit 1
if { qstat "$1" || qstat -j "$1"; } 2>&1 | grep -Eqi 'unknown job|job has finished|not exist'; then
  echo success
else
  echo running
fi
