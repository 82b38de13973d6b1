usage:
  mandatory-flags:
    desc: Without --configfile the workflow runs a demo on synthetic speech. hmmdiv must be installed beside Snakemake.
    flags:
  software-stack-deployment:
    conda: false
    apptainer: false
    apptainer+conda: false
  report: true
