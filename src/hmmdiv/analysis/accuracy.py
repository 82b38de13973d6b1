"""Accuracy, with the test speakers as its sample."""

FEW_SPEAKERS = 5
"""With fewer test speakers than this, a group is flagged: its intervals are very wide."""
