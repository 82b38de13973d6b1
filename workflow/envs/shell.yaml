# What the rules' commands need besides hmmdiv. The Snakefile imports hmmdiv, so it is installed
# beside Snakemake, and every job runs that same interpreter.
channels:
  - conda-forge
dependencies:
  - bash
  - coreutils
