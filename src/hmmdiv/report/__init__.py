"""Figures and the report, from the result tables alone."""
