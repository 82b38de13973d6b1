"""The audio that the corpus check admits and the front end takes."""

AUDIO_SUFFIXES = (
    *("wav", "flac", "sph", "aif", "aiff", "caf", "ogg", "oga", "opus", "mp3", "m4a", "aac"),
    *("webm", "weba", "wma", "amr", "3gp", "3gpp", "mka", "mp4", "m4v", "mov", "mkv"),
)
"""What is taken for a recording in a folder. Of several with one name, the earliest is used."""

RATE_RANGE = (4000, 768_000)
MAX_CHANNELS = 64
LOUDEST = 2.0**32
"""Floats may hold unscaled 32-bit samples. Far past that, float32 spectra would overflow."""
MAX_DECODED_BYTES = 2**33
"""Of one compressed recording as float32: twelve hours of one channel at 48 kHz."""
