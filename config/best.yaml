# The most accurate recipe that we have found for 3-state, 8-Gaussian monophones. Give it after a
# study's own file:  snakemake --cores 2 --configfile my-study.yaml config/best.yaml
# Its settings were chosen on held-out training speakers of speechocean762; see docs/findings.md.
recipes:
  - name: best
    features: {normalize: true, warp: true, splice: 7, lda_dimensions: 47}
    training:
      mixtures: [1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8]
      lda_at: 9
      fmllr_at: [11, 16]
      mmi_iterations: 6
      pooled_iterations: 20
    recognition: {bigram_weight: 14, insertion_penalty: 0}
