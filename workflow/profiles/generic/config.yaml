# Fill in the account and partition (the queue).
# On the command line: --default-resources account=NAME partition=NAME
default-resources:
  - account=FILL_IN
  - partition=FILL_IN

# PBS Professional and OpenPBS:
cluster-generic-submit-cmd: >-
  qsub -V -N hmmdiv -j oe -o .snakemake/log/ -A {resources.account} -q {resources.partition}
  -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime={resources.runtime}:00
# SGE, where the parallel environment may have another name than smp:
# cluster-generic-submit-cmd: >-
#   qsub -terse -V -cwd -N hmmdiv -j y -o .snakemake/log/ -A {resources.account} -q {resources.partition}
#   -pe smp {threads} -l mem_free={resources.mem_mb}M -l h_rt=0:{resources.runtime}:0

executor: cluster-generic
cluster-generic-status-cmd: status.sh
cluster-generic-cancel-cmd: qdel
jobs: 100
local-cores: 2
# Each retry asks for twice the memory and time.
retries: 2
# Seconds to wait for a file that another node has written.
latency-wait: 120
