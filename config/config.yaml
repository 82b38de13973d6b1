# The demo: synthetic speech in the paper's fifteen age groups. It needs no download.
output: results/demo
corpus:
  format: synthetic
groups: [5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19+]
