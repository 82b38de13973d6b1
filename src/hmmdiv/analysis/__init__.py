"""Statistics on the result tables."""
