"""Readers that turn any corpus into one manifest."""
