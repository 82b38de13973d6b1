"""Flat start, accumulation, updates, splits and the schedule."""
