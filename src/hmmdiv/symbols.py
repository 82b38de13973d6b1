"""Names of the models that are not phones."""

SILENCE = "sil"
PAUSE = "sp"
"""Optional silence between words: one state, tied to the centre of silence."""
GARBAGE = "spn"
"""Unintelligible speech and word fragments."""

NON_SPEECH = frozenset({SILENCE, PAUSE, GARBAGE})
"""Never scored, and never part of the workflow's GADD."""
