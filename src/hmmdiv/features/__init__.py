"""MFCCs and their store."""
