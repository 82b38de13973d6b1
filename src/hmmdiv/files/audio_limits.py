"""The audio that the corpus check admits and the front end takes."""

RATE_RANGE = (4000, 768_000)
MAX_CHANNELS = 64
LOUDEST = 2.0**32
"""Floats may hold unscaled 32-bit samples. Far past that, float32 spectra would overflow."""
