# Fill in the account and partition below. Left out, they are your cluster's defaults.
# On the command line: --default-resources slurm_account=NAME slurm_partition=NAME
default-resources:
  - tmpdir=system_tmpdir
  # - slurm_account=NAME
  # - slurm_partition=NAME

executor: slurm
jobs: 100
local-cores: 2
# Each retry asks for twice the memory and time.
retries: 2
# Seconds to wait for a file that another node has written.
latency-wait: 120
# Most jobs take less than the 40 s that the executor would wait.
slurm-init-seconds-before-status-checks: 10
