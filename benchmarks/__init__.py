"""hmmdiv's speed and memory beside its peers'. docs/performance.md has the method."""
