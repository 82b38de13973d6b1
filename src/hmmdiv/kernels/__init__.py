"""Compiled numerics on plain arrays: Gaussian scoring and the two recursions."""
