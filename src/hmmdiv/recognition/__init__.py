"""Decoding, alignment and scoring."""
