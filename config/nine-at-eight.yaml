# The paper's nine steps may also be nine iterations of the finished 8-Gaussian models. This recipe
# trains nine more at 8 Gaussians; see the window 17-25 in tables/correlations.tsv. Give it after a
# study's own file:  snakemake --cores 2 --configfile my-study.yaml config/nine-at-eight.yaml
recipes:
  - name: nine-at-eight
    training:
      mixtures: [1, 1, 1, 1, 2, 2, 2, 2, 4, 4, 4, 4, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8, 8]
