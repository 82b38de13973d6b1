#!/bin/sh
# Whether PBS or SGE still has a job. Without this, Snakemake would wait for a killed job for ever.
# A job that has left the queue counts as a success here: unless it ran to its end, it has not
# written its record, which Snakemake then reports. A scheduler that does not answer still has it.
command -v qstat >/dev/null || exit 1
answer=$({ qstat "$1" || { qstat -j "$1" && qstat; }; } 2>&1)
# Both list a job's state in the fifth column. PBS's E is "exiting", and SGE's Eqw an error.
state=$(echo "$answer" | awk -v id="${1%%.*}" '{ sub(/\..*/, "", $1) } $1 == id { print $5 }')
if echo "$answer" | grep -Eqi 'unknown job|job has finished|not exist'; then
  state=F
fi
case $state in
  F | C) echo success ;;
  H | hqw | hRq* | E?*)
    # It would never start, or would start beside its own retry.
    qdel "$1" >/dev/null 2>&1
    echo failed
    ;;
  *) echo running ;;
esac
