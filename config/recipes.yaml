# Several recipes side by side. Give it after a study's own file, or alone for the demo:
#   snakemake --cores 2 --configfile my-study.yaml config/recipes.yaml
# The report sets each against the first, with paired intervals. See docs/recipes.md.
recipes:
  - name: default
  - name: statics
    features: {deltas: 0}
  - name: five-states
    model: {states: 5, skips: true}
  - name: warped
    features: {normalize: true, warp: true}
  - name: adapted
    training: {fmllr_at: [11, 15]}
  - name: pooled
    training: {pooled_iterations: 14}
  - name: mmi
    training: {mmi_iterations: 4}
  - name: untuned
    recognition: {tune: false}
