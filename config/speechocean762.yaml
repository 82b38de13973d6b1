# Read English by 250 Mandarin speakers aged 6 to 43. If data/speechocean762 is missing, the
# workflow downloads it (521 MB). To use a copy that you have, set corpus.path to it.
output: results/speechocean762
corpus:
  format: speechocean762
  path: data/speechocean762
groups: [6, 7, 8-10, 11-15, 18+]
breakdown: [sex]
